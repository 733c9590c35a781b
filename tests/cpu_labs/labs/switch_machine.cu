// Dense and sparse switches, goto, mutual recursion and large structs by value, all divergent.
//@ buffer long long out[200] = zeros
//@ launch run<<<2, 100>>>(out)
//@ expect out = file("switch_machine.npy")
//@ tolerance out rtol=0 atol=0

__constant__ unsigned char program[16] = {3, 0, 9, 5, 1, 12, 7, 2, 11, 4, 8, 6, 10, 13, 14, 15};
__device__ const char *const words[] = {"warp", "block", "grid"};

struct State {
    long long cells[9];
    short small;
    bool flag;
    double weight;
};

__device__ __noinline__ State turned(State state, signed char by)
{
    for (int at = 0; at < 9; ++at)
        state.cells[at] += state.cells[(at + by + 18) % 9] >> 2;
    state.small -= by;
    state.flag = !state.flag;
    state.weight *= 1.5;
    return state;
}

__device__ bool isOdd(unsigned n);
__device__ __noinline__ bool isEven(unsigned n)
{
    return n == 0 || isOdd(n - 1);
}
__device__ __noinline__ bool isOdd(unsigned n)
{
    return n != 0 && isEven(n - 1);
}
__device__ int ackermann(int m, int n)
{
    return m == 0 ? n + 1 : ackermann(m - 1, n ? ackermann(m, n - 1) : 1);
}

__global__ void run(long long *out)
{
    const int id = blockIdx.x * blockDim.x + threadIdx.x;
    State state = {{id, 1, 2, 3, 4, 5, 6, 7, 8}, 0, false, 1};
    long long value = id;
    for (int step = 0; step < 24; ++step) {
        switch (program[(step * (id % 5 + 1) + id) % 16]) {
        case 0: value += 17; break;
        case 1: value *= 3;
        case 2: value ^= 0x5555; break;
        case 3: value = value / 7 - value % 5; continue;
        case 4: state = turned(state, id % 7 - 3); break;
        case 5: value += isEven(id % 6); break;
        case 6: value += ackermann(1, id % 3); break;
        case 7: value -= state.cells[id % 9]; break;
        case 8: value += words[id % 3][step % 4]; break;
        case 9:
            if (value % 11 == 0)
                goto finished;
            break;
        case 10: value = -value; break;
        case 11: value = value << 9 >> 3; break;
        case 12: state.cells[step % 9] = value; break;
        default:
            switch (value & 0xFFF) {
            case 5: value = 1000; break;
            case 900: value = 2000; break;
            case 4000: value = 3000; break;
            default: ++value;
            }
        }
        value %= 1000000007;
    }
finished:
    out[id] = value + state.small + state.flag + (long long)state.weight;
}
