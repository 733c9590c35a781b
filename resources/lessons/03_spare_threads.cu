// Spare threads
// The formula is right, but the kernel is not. Find out why.

//@ const n = 300
//@ const seed = 1
//@ buffer float celsius[n] = rand(seed)
//@ buffer float kelvin[n]
//@ launch convert<<<ceil_div(n, 128), 128>>>(kelvin, celsius, n)
//@ expect kelvin[i] = celsius[i] + 273.15f

__global__ void convert(float *kelvin, const float *celsius, int n)
{
    int at = blockIdx.x * blockDim.x + threadIdx.x;
    kelvin[at] = celsius[at] + 273.15f;
}

// The lesson is judged on these sizes and seeds too.
//@ case n = 1, seed = 2
//@ case n = 256, seed = 3
//@ case n = 5001, seed = 4
