// `kernels/product.ptx` in OpenCL C, for Oclgrind.
kernel void product(global const float *a, global const float *b, global float *c, uint n) {
    local float left[256], right[256];
    uint x = get_local_id(0), y = get_local_id(1), column = get_global_id(0), row = get_global_id(1);
    float sum = 0;
    for (uint k = 0; k < n; k += 16) {
        left[16 * y + x] = a[row * n + k + x];
        right[16 * y + x] = b[(k + y) * n + column];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint i = 0; i < 16; i++) sum = fma(left[16 * y + i], right[16 * i + x], sum);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    c[row * n + column] = sum;
}
