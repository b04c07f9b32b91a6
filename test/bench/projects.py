"""Real programs, built from Debian's source packages: the corpus, and two that are held out.

Every file of a project takes the same flags, so its own build system is not needed. Where it has a
`main`, that is renamed, and a driver in `workloads` calls it with a fixed load. Paths in flags are
relative to the benchmarks' folder, where every command runs.
"""

import re
import shutil
from pathlib import Path

from corpus_modules import FOLDER, PROGRAMS, fetch, run
from programs import CORPUS, HELD_OUT, HERE, Bench, Workload

RENAME_MAIN = "-Dmain=project_main"


def corpus_source(bench: Bench, name: str) -> Path:
    return next(each for each in PROGRAMS if each.name == name).fetch(bench.build)


def files(folder: Path, *patterns: str, but: str = "$^") -> list[Path]:
    """`but` is a regular expression for the names to leave out."""
    found = (path for pattern in patterns for path in sorted(folder.glob(pattern)))
    return [path for path in found if not re.search(but, path.name)]


def includes(name: str, *folders: str) -> list[str]:
    return [f"-I../corpus/{name}/source/{folder}" for folder in folders]


def write_if_changed(path: Path, data: bytes) -> None:
    """Another run of the benchmarks may be reading it."""
    if not path.exists() or path.read_bytes() != data:
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(data)


def lua(bench: Bench) -> list[Path]:
    write_if_changed(bench.folder / "stages.lua", (FOLDER / "stages.lua").read_bytes())
    return files(corpus_source(bench, "lua"), "src/*.c", but="luac")


def sqlite(bench: Bench) -> list[Path]:
    source, folder = corpus_source(bench, "sqlite"), bench.folder / "amalgamation"
    if not (folder / "done").exists():
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        run([source / "configure", "--disable-shared", "--disable-readline"], folder)
        run(["make", "sqlite3.c"], folder)
        (folder / "done").touch()
    return [source / "test/speedtest1.c", folder / "sqlite3.c"]


def leveldb(bench: Bench) -> list[Path]:
    patterns = ["db/*.cc", "table/*.cc", "util/*.cc", "benchmarks/db_bench.cc"]
    return files(corpus_source(bench, "leveldb"), *patterns, but="_test|windows|leveldbutil")


def redis(bench: Bench) -> list[Path]:
    source = corpus_source(bench, "redis")
    names = ("GIT_SHA1", "GIT_DIRTY", "BUILD_ID")
    release = "".join(f'#define REDIS_{name} "0"\n' for name in names)
    write_if_changed(bench.folder / "redis-include/release.h", release.encode())
    objects = re.findall(r"^REDIS_SERVER_OBJ=(.*)", (source / "src/Makefile").read_text(), re.M)[0]
    return [
        *((source / "src" / name).with_suffix(".c") for name in objects.split()),
        *files(source / "deps/lua/src", "*.c", but=r"^(lua|luac|print)\.c"),
        *files(source / "deps/hiredis", "*.c", but=r"^(dict|ssl|test)\.c"),
        source / "deps/hdr_histogram/hdr_histogram.c",
    ]


def zstd(bench: Bench) -> list[Path]:
    library = corpus_source(bench, "zstd") / "lib"
    text = b"".join(path.read_bytes() for path in files(library, "*/*.c"))
    write_if_changed(bench.folder / "zstd-input", text)
    return files(library, "common/*.c", "compress/*.c")


def jansson(bench: Bench) -> list[Path]:
    settings = b"#define HAVE_STDINT_H 1\n#define HAVE_UNISTD_H 1\n"
    write_if_changed(bench.folder / "jansson-include/jansson_private_config.h", settings)
    return files(fetch(bench.build, "jansson", "jansson"), "src/*.c")


def pugixml(bench: Bench) -> list[Path]:
    return files(fetch(bench.build, "pugixml", "pugixml"), "src/*.cpp")


PROJECTS = [
    Workload(
        "lua",
        [HERE / "workloads/lua.c"],
        # Lua would seed its hashes and its choice of pivots from the clock.
        [RENAME_MAIN, "-DLUA_USE_LINUX", "-Dluai_makeseed(L)=0", "-Dl_randomizePivot()=0"],
        rounds=4,
        slow_rounds=1,
        group=CORPUS,
        project=lua,
    ),
    Workload(
        "sqlite",
        [HERE / "workloads/sqlite.c"],
        [RENAME_MAIN, "-Iamalgamation"],
        rounds=40,
        slow_rounds=12,
        group=CORPUS,
        project=sqlite,
    ),
    Workload(
        "leveldb",
        [HERE / "workloads/leveldb.cpp"],
        [
            RENAME_MAIN,
            *"-DNDEBUG -DLEVELDB_PLATFORM_POSIX -DHAVE_FDATASYNC -DHAVE_O_CLOEXEC".split(),
            *includes("leveldb", ".", "include"),
        ],
        rounds=180,
        slow_rounds=100,
        group=CORPUS,
        project=leveldb,
    ),
    Workload(
        "redis",
        [HERE / "workloads/redis.c"],
        [
            RENAME_MAIN,
            *"-std=gnu11 -DREDIS_STATIC= -DENABLE_CJSON_GLOBAL -DLUA_USE_MKSTEMP".split(),
            '-DHDR_MALLOC_INCLUDE="hdr_redis_malloc.h"',
            "-Iredis-include",
            *includes("redis", "deps/hiredis", "deps/lua/src", "deps/hdr_histogram"),
        ],
        rounds=200,
        slow_rounds=40,
        group=CORPUS,
        project=redis,
    ),
    Workload(
        "zstd", [HERE / "workloads/zstd.c"], rounds=50, slow_rounds=10, group=CORPUS, project=zstd
    ),
    Workload(
        "jansson",
        [HERE / "workloads/jansson.c"],
        ["-DHAVE_CONFIG_H", "-Ijansson-include", *includes("jansson", "src")],
        rounds=25,
        slow_rounds=5,
        group=HELD_OUT,
        project=jansson,
    ),
    Workload(
        "pugixml",
        [HERE / "workloads/pugixml.cpp"],
        ["-DNDEBUG", *includes("pugixml", "src")],
        rounds=80,
        slow_rounds=16,
        group=HELD_OUT,
        project=pugixml,
    ),
]
