"""Kernels that grow in one respect each. Every generator takes a size and returns a module."""

from __future__ import annotations

from collections.abc import Callable, Iterable

OPERATIONS = ("add", "xor", "mul", "sub")


def kernel(lines: Iterable[str], result: str, name: str = "k") -> str:
    """Wraps lines that may use `%id`, the per-lane `%x` and `%at`, and the uniform `%n`."""
    body = "\n".join(lines)
    return f"""define amdgpu_kernel void @{name}(ptr addrspace(1) %p, i32 %n) "amdgpu-flat-work-group-size"="1,256" {{
entry:
%id = call i32 @llvm.amdgcn.workitem.id.x()
%at = getelementptr i32, ptr addrspace(1) %p, i32 %id
%x = load i32, ptr addrspace(1) %at
{body}
store i32 {result}, ptr addrspace(1) %at
ret void
}}
"""


def store(tag: str, value: str, slot: int) -> list[str]:
    """A side effect, which keeps a branch from becoming a select."""
    return [
        f"%q{tag} = getelementptr i32, ptr addrspace(1) %at, i32 {slot * 256 + 256}",
        f"store i32 {value}, ptr addrspace(1) %q{tag}",
    ]


def block_length(size: int) -> str:
    lines = ["%v0 = add i32 %x, 1", "%v1 = xor i32 %x, %n", "%v2 = mul i32 %x, %x"]
    for i in range(3, size):
        if i % 16 == 0:
            lines += [f"%a{i} = getelementptr i32, ptr addrspace(1) %at, i32 {i * 16}"]
            lines += [f"%l{i} = load i32, ptr addrspace(1) %a{i}", f"%v{i} = add i32 %l{i}, %v{i - 1}"]
        else:
            lines += [f"%v{i} = {OPERATIONS[i % 4]} i32 %v{i - 1}, %v{i - 3}"]
        lines += store(str(i), f"%v{i}", i) if i % 64 == 0 else []
    return kernel(lines, f"%v{size - 1}")


def branches(size: int) -> str:
    lines = ["%v0 = add i32 %x, 1", "br label %j0", "j0:"]
    for i in range(size):
        lines += [f"%c{i} = icmp ugt i32 %v{i}, {i * 7919}", f"br i1 %c{i}, label %t{i}, label %j{i + 1}", f"t{i}:"]
        lines += [f"%w{i} = mul i32 %v{i}, %x", *store(str(i), f"%w{i}", i), f"br label %j{i + 1}", f"j{i + 1}:"]
        lines += [f"%v{i + 1} = phi i32 [ %v{i}, %j{i} ], [ %w{i}, %t{i} ]"]
    return kernel(lines, f"%v{size}")


def nesting(size: int) -> str:
    lines = ["%v0 = add i32 %x, 1", "br label %t0", "t0:"]
    for i in range(size):
        lines += [f"%c{i} = icmp ugt i32 %v{i}, {i * 7919}", f"br i1 %c{i}, label %t{i + 1}, label %j{i}", f"t{i + 1}:"]
        lines += [f"%v{i + 1} = mul i32 %v{i}, %x", *store(str(i), f"%v{i + 1}", i)]
    value, block = f"%v{size}", f"%t{size}"
    for i in reversed(range(size)):
        lines += [f"br label %j{i}", f"j{i}:", f"%r{i} = phi i32 [ %x, %t{i} ], [ {value}, {block} ]"]
        lines += [f"%s{i} = xor i32 %r{i}, {i + 1}"]
        value, block = f"%s{i}", f"%j{i}"
    return kernel(lines, value)


def loops(size: int) -> str:
    lines = ["%w0 = add i32 %x, 1", "br label %e0", "e0:"]
    for i in range(1, size + 1):
        lines += [f"br label %h{i}", f"h{i}:", f"%i{i} = phi i32 [ 0, %e{i - 1} ], [ %k{i}, %h{i} ]"]
        lines += [f"%v{i} = phi i32 [ %w{i - 1}, %e{i - 1} ], [ %w{i}, %h{i} ]", f"%m{i} = mul i32 %v{i}, %x"]
        lines += [f"%w{i} = xor i32 %m{i}, %i{i}", f"%k{i} = add i32 %i{i}, 1"]
        lines += [f"%c{i} = icmp ult i32 %k{i}, {'%n' if i % 2 else '%id'}", f"br i1 %c{i}, label %h{i}, label %e{i}"]
        lines += [f"e{i}:"]
    return kernel(lines, f"%w{size}")


def switch_cases(size: int) -> str:
    lines = ["switch i32 %x, label %join [", *(f"i32 {i * 3}, label %c{i}" for i in range(size)), "]"]
    for i in range(size):
        lines += [f"c{i}:", f"%v{i} = mul i32 %id, {i * 2 + 3}", *store(str(i), f"%v{i}", i), "br label %join"]
    lines += ["join:", "%r = phi i32 [ 0, %entry ], " + ", ".join(f"[ %v{i}, %c{i} ]" for i in range(size))]
    return kernel(lines, "%r")


def live_values(size: int) -> str:
    lines = ["%s0 = add i32 %x, 1"]
    for i in range(size):
        lines += [f"%a{i} = getelementptr i32, ptr addrspace(1) %at, i32 {i * 256}"]
        lines += [f"%v{i} = load volatile i32, ptr addrspace(1) %a{i}"]
    lines += ["call void @llvm.amdgcn.s.barrier()"]
    for i in range(size):
        lines += [f"%s{i + 1} = {OPERATIONS[i % 4]} i32 %s{i}, %v{size - 1 - i}"]
    return kernel(lines, f"%s{size}")


def private_arrays(size: int) -> str:
    lines = [f"%p{i} = alloca [4 x i32], addrspace(5)" for i in range(size)] + ["%v0 = add i32 %x, 1"]
    for i in range(size):
        lines += [f"store <4 x i32> <i32 1, i32 {i}, i32 3, i32 4>, ptr addrspace(5) %p{i}, align 4"]
        lines += [f"%i{i} = and i32 %v{i}, 3", f"%w{i} = getelementptr i32, ptr addrspace(5) %p{i}, i32 %i{i}"]
        lines += [f"store i32 %v{i}, ptr addrspace(5) %w{i}", f"%h{i} = lshr i32 %v{i}, 30"]
        lines += [f"%r{i} = getelementptr i32, ptr addrspace(5) %p{i}, i32 %h{i}"]
        lines += [f"%l{i} = load i32, ptr addrspace(5) %r{i}", f"%v{i + 1} = mul i32 %l{i}, %x"]
    return kernel(lines, f"%v{size}")


def irreducible_cycles(size: int) -> str:
    lines = ["%v0 = add i32 %x, 1", "br label %e0", "e0:"]
    for i in range(size):
        lines += [f"%c{i} = icmp ugt i32 %v{i}, %n", f"br i1 %c{i}, label %a{i}, label %b{i}"]
        for this, other, step in (("a", "b", 3), ("b", "a", 5)):
            lines += [f"{this}{i}:", f"%p{this}{i} = phi i32 [ %v{i}, %e{i} ], [ %n{other}{i}, %{other}{i} ]"]
            lines += [f"%n{this}{i} = add i32 %p{this}{i}, {step}", f"%c{this}{i} = icmp ult i32 %n{this}{i}, %x"]
            lines += [f"br i1 %c{this}{i}, label %{other}{i}, label %e{i + 1}"]
        lines += [f"e{i + 1}:", f"%v{i + 1} = phi i32 [ %na{i}, %a{i} ], [ %nb{i}, %b{i} ]"]
    return kernel(lines, f"%v{size}")


def call_depth(size: int) -> str:
    def function(i: int) -> str:
        inner = f"call i32 @f{i + 1}(i32 %m, i32 %a)" if i + 1 < size else "add i32 %m, %a"
        body = f"%m = mul i32 %b, {2 * i + 3}\n%c = {inner}\n%r = xor i32 %c, %b\nret i32 %r"
        return f"define internal i32 @f{i}(i32 %a, i32 %b) {'noinline' if i % 2 else ''} {{\n{body}\n}}\n"

    return "".join(map(function, range(size))) + kernel(["%r = call i32 @f0(i32 %x, i32 %id)"], "%r")


def kernel_count(size: int) -> str:
    return "".join(kernel([f"%m = mul i32 %x, {i + 3}", "%r = xor i32 %m, %n"], "%r", f"k{i}") for i in range(size))


# Each with the size at which llc takes about a tenth of a second.
SHAPES: dict[str, tuple[Callable[[int], str], int]] = {
    "block length": (block_length, 2000),
    "branches": (branches, 150),
    "nesting": (nesting, 100),
    "loops": (loops, 120),
    "switch cases": (switch_cases, 100),
    "live values": (live_values, 320),
    "private arrays": (private_arrays, 70),
    "irreducible cycles": (irreducible_cycles, 50),
    "call depth": (call_depth, 100),
    "kernel count": (kernel_count, 100),
}
