// Trial division in 64 bits.
//@ const n = 300000
//@ buffer int is_prime[n]
//@ launch primes<<<ceil_div(n, 256), 256>>>(is_prime, n)

__global__ void primes(int *is_prime, int n)
{
    size_t i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    size_t divisor = 2;
    while (divisor * divisor <= i && i % divisor != 0)
        ++divisor;
    is_prime[i] = i > 1 && divisor * divisor > i;
}
