"""headers.py RUNTIME COMPILER [FLAG...]: compares device_calls.h with CUDA's and HIP's headers."""

import re
import subprocess
import sys

runtime, *compiler = sys.argv[1:]

WANTED = (
    r"(cuda|cu|hip)(Drv|Ext)?(Memcpy|Memset|Malloc|MemAlloc|Free|MemFree|MemCreate|MemRelease"
    r"|(Mipmapped)?Array(3D)?(Create|Destroy))"
)
HOST_MEMORY = r"(Malloc|Alloc|Free)Host"

# What the declaration of a parameter with each letter looks like.
SIZE = r"size_t (\w*([Ss]ize|[Cc]ount|[Ww]idth|[Hh]eight)\w*|N)$"
LETTERS = {
    "n": SIZE,
    "2": SIZE,
    "4": SIZE,
    "t": r"(void ?\* ?|deviceptr(_t)? )dst",
    "f": r"(void ?\* ?|deviceptr(_t)? )src",
    "T": r"\b(dst|symbol)",
    "F": r"\b(src|symbol)",
    "k": r"MemcpyKind ",
    "q": r"[Ss]tream(_t)? ",
    "d": r"\*",
    "m": r"[Ll]evels$",
    "x": r"flags$",
    "G": r"dim3 ",
    "E": r"Extent \w",
    "P": r"PitchedPtr \w",
}
# The structure that each handler reads.
DESCRIPTIONS = {
    "gpu_allocate_array": "ChannelFormatDesc",
    "gpu_create_array_2d": "ARRAY_DESCRIPTOR",
    "gpu_create_array_3d": "ARRAY3D_DESCRIPTOR",
    "gpu_copy_3d": "Memcpy3DParms",
    "gpu_copy_3d_peer": "Memcpy3DPeerParms",
    "gpu_driver_copy_2d": "CUDA_MEMCPY2D|hip_Memcpy2D",
    "gpu_driver_copy_3d": "CUDA_MEMCPY3D",
    "gpu_launch_configured": "cudaLaunchConfig_t",
    "gpu_launch_configured_function": "CUlaunchConfig",
}
# Rows that these headers do not declare: the compilers' own calls, CUDA 12's, and HIP 6's.
ELSEWHERE = r"__|cuMemcpy(3D)?BatchAsync(_ptsz)?$|hip\w+(_spt|(ToArray|FromArray|HtoA|AtoH)Async)$"
# Its row has room for CUDA 12's form too.
EITHER_VERSION = r"cudaMemcpy(3D)?BatchAsync"


def preprocess(source, *flags):
    command = [*compiler, "-E", "-P", "-xc", f"-I{runtime}", *flags, "-"]
    return subprocess.run(
        command, input=source, text=True, check=True, stdout=subprocess.PIPE
    ).stdout


def declarations(headers, *flags):
    text = preprocess("".join(f"#include <{header}>\n" for header in headers), *flags)
    text = re.sub(r"\s+", " ", re.sub(r"__attribute__ ?\(\(.*?\)\)", "", text))
    return {
        name: [each.strip() for each in parameters.split(",") if each.strip() not in ("", "void")]
        for name, parameters in re.findall(
            r"(?:rror_t|CUresult) ((?:cu|hip)\w+) ?\(([^()]*)\) ?;", text
        )
    }


def table():
    text = preprocess(
        '#include "abi/device_calls.h"\n#define X(...) @__VA_ARGS__\n'
        "CUDA_RUNTIME_CALLS(X) CUDA_DRIVER_CALLS(X) HIP_CALLS(X)"
    )
    return [re.sub(r'["\s]', "", row).split(",") for row in text.split("@")[1:]]


def faults_of(row, declared):
    symbol, operation, letters, handler = row
    if re.match(EITHER_VERSION, symbol):
        if len(letters) < len(declared):
            yield "too few parameters"
        return
    if len(letters) != len(declared):
        yield f"{len(letters)} parameters for {len(declared)}"
    for letter, parameter in zip(letters, declared, strict=False):
        if letter == ".":
            must_be_named = "GEP" + ("q" if operation != "WAIT" else "")
            must_be_named += "n" if operation != "LAUNCH" else ""
            is_right = not any(re.search(LETTERS[each], parameter) for each in must_be_named)
            is_right |= bool(re.search("pitch|sizes", parameter, re.IGNORECASE))
            is_right |= handler == "gpu_copy_batch" and parameter == "size_t count"
        else:
            is_right = re.search(LETTERS[letter], parameter)
        if not is_right or (letter == "d" and not re.search(DESCRIPTIONS[handler], parameter)):
            yield f"'{letter}' for {parameter}"
    bits = re.search(r"Memset(?:D2)?D(16|32)", symbol)
    if re.findall("[24]", letters) != ([str(int(bits[1]) // 8)] if bits else []):
        yield "the wrong size of value"


def main():
    cuda = ["cuda.h", "cuda_runtime_api.h"]
    declared = declarations(cuda)
    declared |= declarations(cuda, "-DCUDA_API_PER_THREAD_DEFAULT_STREAM")
    declared |= declarations(["hip/hip_runtime_api.h"], "-D__HIP_PLATFORM_AMD__")
    rows = table()
    symbols = [row[0] for row in rows]
    faults = [f"{symbol}: twice" for symbol in set(symbols) if symbols.count(symbol) > 1]
    for row in rows:
        if row[0] in declared:
            faults += [f"{row[0]}: {fault}" for fault in faults_of(row, declared[row[0]])]
        elif not re.match(ELSEWHERE, row[0]):
            faults.append(f"{row[0]}: in no header")
    wanted = [name for name in declared if re.match(WANTED, name)]
    wanted = [name for name in wanted if not re.search(HOST_MEMORY, name)]
    faults += [f"{name}: not in the table" for name in wanted if name not in symbols]
    if len(wanted) < 200:
        faults.append(f"only {len(wanted)} declarations were read")
    sys.exit("\n".join(faults) or None)


main()
