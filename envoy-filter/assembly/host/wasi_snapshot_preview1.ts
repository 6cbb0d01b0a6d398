// The WASI imports that we use. The compiler takes the import module's name from this file's name.

export declare function clock_time_get(clock: u32, precision: u64, timeOut: usize): u32;
export declare function environ_sizes_get(countOut: usize, sizeOut: usize): u32;
export declare function environ_get(pointersOut: usize, textOut: usize): u32;
export declare function random_get(bytesOut: usize, size: usize): u32;
