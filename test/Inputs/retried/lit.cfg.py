"""A suite of its own for harness.test, with the configuration of the real one."""

import os

config = globals()["config"]
lit_config = globals()["lit_config"]
lit_config.load_config(config, os.path.join(lit_config.params["tests"], "lit.cfg.py"))
config.suffixes = {".txt"}
config.test_source_root = config.test_exec_root = os.path.dirname(__file__)
config.substitutions.insert(0, ("FAILS_ONCE", "{ test -e %t || ! touch %t; }"))
