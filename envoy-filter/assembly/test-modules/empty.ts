// Not shipped: a filter that does nothing. Its cost is the floor in the benchmark.
import "../abort";

export function proxy_abi_version_0_2_1(): void {}

export function proxy_on_memory_allocate(size: usize): usize {
  return heap.alloc(size);
}

export function proxy_on_request_headers(_id: u32, _headers: u32, _isLast: bool): u32 {
  return 0;
}
