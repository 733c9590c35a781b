__kernel void primes(__global int *is_prime, int n)
{
    size_t i = get_global_id(0);
    if (i >= n)
        return;
    size_t divisor = 2;
    while (divisor * divisor <= i && i % divisor != 0)
        ++divisor;
    is_prime[i] = i > 1 && divisor * divisor > i;
}
