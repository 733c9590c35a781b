// A histogram
// Atomics on one global counter queue up. So each block counts in shared
// memory first, and adds its bins to the result once. Plot `counts`: the
// sum of two dice makes a triangle.

//@ const n = 50000
//@ buffer int first[n] = randint(0, BINS / 2, 1)
//@ buffer int second[n] = randint(0, BINS / 2, 2)
//@ buffer unsigned char samples[n] = first[i] + second[i]
//@ buffer unsigned counts[BINS] = zeros
//@ launch histogram<<<16, 256>>>(counts, samples, n)
//@ expect counts[bin] = sum(k, n, samples[k] == bin)

#define BINS 64

__global__ void histogram(unsigned *counts, const unsigned char *samples, int n)
{
    __shared__ unsigned bins[BINS];
    for (int bin = threadIdx.x; bin < BINS; bin += blockDim.x)
        bins[bin] = 0; // Shared memory starts with whatever was there.
    __syncthreads();

    for (int at = blockIdx.x * blockDim.x + threadIdx.x; at < n; at += gridDim.x * blockDim.x)
        atomicAdd(&bins[samples[at]], 1);
    __syncthreads();

    for (int bin = threadIdx.x; bin < BINS; bin += blockDim.x)
        atomicAdd(&counts[bin], bins[bin]);
}
