__kernel void matmul(__global float *C, __global const float *A, __global const float *B, int n)
{
    int col = get_global_id(0), row = get_global_id(1);
    if (row < n && col < n) {
        float sum = 0;
        for (int k = 0; k < n; ++k)
            sum += A[row * n + k] * B[k * n + col];
        C[row * n + col] = sum;
    }
}
