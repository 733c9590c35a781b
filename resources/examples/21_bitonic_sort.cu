// Bitonic sort
// A sorting network compares fixed pairs, whatever the data, so all pairs
// of a round run at once. The counters of the repeats pick the round.
// Plot `keys`, and step through the launches.

//@ const bits = 10
//@ const n = 1 << bits
//@ buffer int keys[n] = (i * i * 2 + i * 389) % n
//@ repeat bits as stage
//@ repeat stage + 1 as round
//@ launch compareAndSwap<<<ceil_div(n, 128), 128>>>(keys, 2 << stage, 1 << (stage - round), n)
//@ end
//@ end
// The fill is a shuffle of 0 to n - 1.
//@ expect keys[i] = i

__global__ void compareAndSwap(int *keys, int run, int distance, int n)
{
    int at = blockIdx.x * blockDim.x + threadIdx.x;
    int partner = at ^ distance;
    if (at >= n || partner < at)
        return; // One thread of each pair does the work.
    bool rising = (at & run) == 0;
    int low = min(keys[at], keys[partner]);
    int high = max(keys[at], keys[partner]);
    keys[at] = rising ? low : high;
    keys[partner] = rising ? high : low;
}
