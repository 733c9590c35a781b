// Overlap copies and kernels with streams (a whole program)
// The work in one stream runs in order, but a GPU may run different
// streams at once: one chunk is copied while another is computed. Only
// pinned host memory can be copied that way.

#include <cstdio>

__global__ void countCollatzSteps(int *numbers, int n)
{
    int at = blockIdx.x * blockDim.x + threadIdx.x;
    if (at >= n)
        return;
    int steps = 0;
    for (long long x = numbers[at]; x > 1; ++steps)
        x = x % 2 ? 3 * x + 1 : x / 2;
    numbers[at] = steps;
}

int main()
{
    const int chunks = 4, chunk = 2500, n = chunks * chunk;
    int *pinned, *numbers;
    cudaMallocHost(&pinned, n * sizeof(int));
    cudaMalloc(&numbers, n * sizeof(int));
    for (int i = 0; i < n; ++i)
        pinned[i] = i;

    cudaStream_t streams[chunks];
    for (int s = 0; s < chunks; ++s) {
        int first = s * chunk;
        cudaStreamCreate(&streams[s]);
        cudaMemcpyAsync(numbers + first, pinned + first, chunk * sizeof(int), cudaMemcpyHostToDevice, streams[s]);
        countCollatzSteps<<<(chunk + 127) / 128, 128, 0, streams[s]>>>(numbers + first, chunk);
        cudaMemcpyAsync(pinned + first, numbers + first, chunk * sizeof(int), cudaMemcpyDeviceToHost, streams[s]);
    }
    // Those calls only queued the work. The results are not there before
    // this wait.
    for (cudaStream_t stream : streams) {
        cudaStreamSynchronize(stream);
        cudaStreamDestroy(stream);
    }

    int longest = 0;
    for (int i = 0; i < n; ++i)
        if (pinned[i] > pinned[longest])
            longest = i;
    printf("Below %d, %d takes the most steps: %d.\n", n, longest, pinned[longest]);

    cudaFreeHost(pinned);
    cudaFree(numbers);
    return longest == 6171 ? 0 : 1;
}
