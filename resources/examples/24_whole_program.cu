// Add two vectors (a whole program)
// What the directives of a lab do for you, written out: allocate, copy,
// launch, copy back, compare and free. Every call can fail, and a launch
// tells only cudaGetLastError.

#include <cstdio>
#include <cstdlib>
#include <vector>

void check(cudaError_t status)
{
    if (status != cudaSuccess) {
        fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(status));
        exit(1);
    }
}

__global__ void add(float *sum, const float *a, const float *b, int n)
{
    int at = blockIdx.x * blockDim.x + threadIdx.x;
    if (at < n)
        sum[at] = a[at] + b[at];
}

int main()
{
    const int n = 1000;
    const size_t bytes = n * sizeof(float);
    std::vector<float> a(n), b(n), sum(n);
    for (int i = 0; i < n; ++i) {
        a[i] = i;
        b[i] = i % 100 * 5;
    }

    float *deviceA, *deviceB, *deviceSum;
    check(cudaMalloc(&deviceA, bytes));
    check(cudaMalloc(&deviceB, bytes));
    check(cudaMalloc(&deviceSum, bytes));
    check(cudaMemcpy(deviceA, a.data(), bytes, cudaMemcpyHostToDevice));
    check(cudaMemcpy(deviceB, b.data(), bytes, cudaMemcpyHostToDevice));

    add<<<(n + 255) / 256, 256>>>(deviceSum, deviceA, deviceB, n);
    check(cudaGetLastError());
    check(cudaMemcpy(sum.data(), deviceSum, bytes, cudaMemcpyDeviceToHost)); // It waits for the kernel.

    int wrong = 0;
    for (int i = 0; i < n; ++i)
        wrong += sum[i] != a[i] + b[i];
    printf("%d of %d sums are wrong.\n", wrong, n);

    check(cudaFree(deviceA));
    check(cudaFree(deviceB));
    check(cudaFree(deviceSum));
    return wrong != 0;
}
