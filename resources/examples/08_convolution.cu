// Filter a signal, with constant and shared memory
// Every thread reads the same taps, which suits constant memory.
// Neighbours read the same samples, so a block first copies its part,
// with a halo, into shared memory. Plot both buffers.

//@ const n = 2000
//@ buffer float taps[TAPS] = {0.04, 0.08, 0.12, 0.16, 0.2, 0.16, 0.12, 0.08, 0.04}
//@ buffer float noise[n] = randn(1)
//@ buffer float signal[n] = sinf(i / 50.0f) + 0.3f * noise[i]
//@ buffer float smooth[n]
//@ launch convolve<<<ceil_div(n, BLOCK), BLOCK>>>(smooth, signal, n)
//@ expect smooth[i] = sum(k, TAPS, i + k < n ? taps[k] * signal[i + k] : 0.0f)

#define BLOCK 128
#define TAPS 9

__constant__ float taps[TAPS];

__global__ void convolve(float *smooth, const float *signal, int n)
{
    __shared__ float window[BLOCK + TAPS - 1];
    int first = blockIdx.x * BLOCK;
    for (int k = threadIdx.x; k < BLOCK + TAPS - 1; k += BLOCK)
        window[k] = first + k < n ? signal[first + k] : 0;
    __syncthreads();

    float total = 0;
    for (int k = 0; k < TAPS; ++k)
        total += taps[k] * window[threadIdx.x + k];
    if (first + threadIdx.x < n)
        smooth[first + threadIdx.x] = total;
}
