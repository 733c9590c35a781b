__kernel void darts(__global int *hits, int throws)
{
    uint i = get_global_id(0), state = i * 2654435761u + 1;
    int inside = 0;
    for (int t = 0; t < throws; ++t) {
        state ^= state << 13;
        state ^= state >> 17;
        state ^= state << 5;
        float x = (state & 0xFFF) / 4096.0f, y = (state >> 20) / 4096.0f;
        inside += x * x + y * y < 1.0f;
    }
    hits[i] = inside;
}
