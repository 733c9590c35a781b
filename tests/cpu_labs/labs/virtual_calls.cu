// Virtual calls on objects in local, shared and heap memory, with multiple inheritance and member pointers.
//@ buffer int out[256] = zeros
//@ launch shapes<<<2, 128>>>(out)
//@ expect out = file("virtual_calls.npy")
//@ tolerance out rtol=0 atol=0

struct Shape {
    __device__ virtual ~Shape() {}
    __device__ virtual int area() const = 0;
    __device__ virtual int3 corner(int scale) const { return make_int3(scale, 0, 1); }
};

struct Named {
    char initial = 'n';
    __device__ virtual int name() const { return initial; }
};

struct Square : Shape {
    int side;
    __device__ explicit Square(int side) : side(side) {}
    __device__ int area() const override { return side * side; }
};

struct Pair : Named, Shape {
    const Shape *first, *second;
    int *destroyed;
    __device__ Pair(const Shape *a, const Shape *b, int *destroyed) : first(a), second(b), destroyed(destroyed) {}
    __device__ ~Pair() override { ++*destroyed; }
    __device__ int area() const override { return first->area() + 2 * second->area(); }
    __device__ int3 corner(int scale) const override { return make_int3(name(), first->corner(scale).x, scale); }
    __device__ int name() const override { return initial + 1; }
};

__device__ __noinline__ int measure(const Shape &shape, int (Shape::*how)() const)
{
    const int3 corner = shape.corner(threadIdx.x);
    return (shape.*how)() * 7 + corner.x + 3 * corner.y + 5 * corner.z;
}

__global__ void shapes(int *out)
{
    __shared__ alignas(8) char storage[sizeof(Square)];
    const int t = threadIdx.x;
    if (t == 0)
        new (storage) Square(blockIdx.x + 3);
    __syncthreads();
    const Shape *common = reinterpret_cast<Square *>(storage);
    int destroyed = 0;
    Square own(t);
    Pair nested(&own, common, &destroyed);
    Shape *made = t % 3 ? static_cast<Shape *>(new Pair(&nested, &own, &destroyed)) : new Square(-t);
    const Shape *all[] = {common, &own, &nested, made};
    int total = 0;
    for (int step = 0; step <= t % 4; ++step)
        total += measure(*all[(t / 4 + step) % 4], &Shape::area);
    delete made;
    out[blockIdx.x * blockDim.x + t] = total * 2 + destroyed;
}
