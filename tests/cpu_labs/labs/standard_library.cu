// libcu++: atomics of every size, a semaphore, a latch, containers and complex numbers.
//@ buffer long long out[4][128] = zeros
//@ launch compute<<<1, 128>>>(out)
//@ expect out = file("standard_library.npy")
//@ tolerance out rtol=0 atol=0

#include <cuda/atomic>
#include <cuda/latch>
#include <cuda/semaphore>
#include <cuda/std/array>
#include <cuda/std/bit>
#include <cuda/std/chrono>
#include <cuda/std/complex>
#include <cuda/std/optional>
#include <cuda/std/tuple>

#pragma nv_diag_suppress static_var_with_dynamic_init

__device__ cuda::binary_semaphore<cuda::thread_scope_device> lock(1);
__device__ cuda::latch<cuda::thread_scope_device> arrived(128);
__device__ cuda::atomic<unsigned char, cuda::thread_scope_device> bytes[4];
__device__ cuda::std::atomic<int> signal;
__device__ long long guarded;

__device__ __noinline__ cuda::std::optional<cuda::std::tuple<char, double>> maybe(int t)
{
    if (t % 3)
        return cuda::std::tuple(char(t), t * 1.5);
    return {};
}

__global__ void compute(long long *out)
{
    __shared__ float real;
    __shared__ long long least;
    const int t = threadIdx.x;
    const auto start = cuda::std::chrono::system_clock::now();
    if (t == 0)
        real = least = 0;
    __syncthreads();
    lock.acquire();
    guarded += t * t;
    lock.release();
    bytes[t % 4].fetch_add(t % 7, cuda::memory_order_relaxed);
    cuda::atomic_ref<float, cuda::thread_scope_block>(real).fetch_max(t * 0.25f);
    cuda::atomic_ref<long long, cuda::thread_scope_block>(least).fetch_min(50 - t);
    arrived.arrive_and_wait();
    out[t] = guarded + bytes[t % 4].load() + (long long)(real * 4) * least;

    if (t == 127)
        signal.store(9);
    else
        signal.wait(0);
    out[128 + t] = signal.load() + (cuda::std::chrono::system_clock::now() >= start);

    cuda::std::array<cuda::std::complex<double>, 3> numbers{{{1. * t, 2}, {3, -1. * t}, {0, 1}}};
    const auto product = numbers[t % 3] * numbers[(t + 1) % 3] / numbers[2];
    out[256 + t] = llrint(product.real() * 1000 + product.imag());
    const auto found = maybe(t);
    out[384 + t] = (found ? cuda::std::get<0>(*found) + cuda::std::get<1>(*found) * 2 : -1) +
                   cuda::std::rotl(unsigned(t), t) + cuda::std::bit_ceil(unsigned(t));
}
