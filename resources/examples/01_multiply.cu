// Multiply two arrays
// One thread computes one element. Four blocks of 128 make 512 threads
// for 400 elements, so the last 112 must do nothing. Remove the guard,
// and see what the checks say.

//@ const n = 400
//@ buffer float a[n] = randn(1)
//@ buffer float b[n] = randn(2)
//@ buffer float product[n]
//@ launch multiply<<<ceil_div(n, 128), 128>>>(product, a, b, n)
//@ expect product[i] = a[i] * b[i]

__global__ void multiply(float *product, const float *a, const float *b, int n)
{
    int at = blockIdx.x * blockDim.x + threadIdx.x;
    if (at < n)
        product[at] = a[at] * b[at];
}
