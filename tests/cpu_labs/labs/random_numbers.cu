// cuRAND's generators and distributions.
//@ buffer double out[64][16] = zeros
//@ launch draw<<<1, 64>>>(out)
//@ expect out = file("random_numbers.npy")
//@ tolerance out rtol=1e-5 atol=1e-5

#include <curand_kernel.h>

template <class State>
__device__ void sample(double *out, int sequence)
{
    State state;
    curand_init(2024, sequence, 5, &state);
    out[0] = curand(&state) % 10007;
    out[1] = curand_uniform(&state) + curand_uniform_double(&state);
    out[2] = curand_normal(&state) + curand_normal_double(&state);
    out[3] = curand_log_normal(&state, 0, 0.5f);
    out[4] = curand_poisson(&state, 4.5);
}

__global__ void draw(double *out)
{
    const int t = threadIdx.x;
    out += 16 * t;
    sample<curandState>(out, t);
    sample<curandStateMRG32k3a>(out + 5, t);
    sample<curandStatePhilox4_32_10_t>(out + 10, t);
    curandStatePhilox4_32_10_t state;
    curand_init(7, t, 0, &state);
    const float4 four = curand_uniform4(&state);
    out[15] = four.x + four.y * four.z - four.w;
}
