__kernel void matmul(__global float *C, __global const float *A, __global const float *B, int n)
{
    __local float a[TILE][TILE], b[TILE][TILE];
    int x = get_local_id(0), y = get_local_id(1), col = get_global_id(0), row = get_global_id(1);
    float sum = 0;
    for (int start = 0; start < n; start += TILE) {
        a[y][x] = A[row * n + start + x];
        b[y][x] = B[(start + y) * n + col];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; ++k)
            sum += a[y][k] * b[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    C[row * n + col] = sum;
}
