#include "ui/editor/Vocabulary.h"

#include "core/buffer/Element.h"

#include <QCoreApplication>

namespace wg::ui {
namespace {

struct BuiltinFamily {
    const char *names;
    const char *form; ///< `@` stands for the name.
    const char *meaning;
};

// clang-format off
constexpr BuiltinFamily builtinFamilies[] = {
    {"threadIdx", "uint3 @",
     QT_TRANSLATE_NOOP("Vocabulary", "This thread's position in its block, from 0, in x, y and z.")},
    {"blockIdx", "uint3 @",
     QT_TRANSLATE_NOOP("Vocabulary", "This block's position in the grid, from 0, in x, y and z.")},
    {"blockDim", "dim3 @",
     QT_TRANSLATE_NOOP("Vocabulary", "The number of threads in a block, in x, y and z.")},
    {"gridDim", "dim3 @",
     QT_TRANSLATE_NOOP("Vocabulary", "The number of blocks in the grid, in x, y and z.")},
    {"warpSize", "int @",
     QT_TRANSLATE_NOOP("Vocabulary", "The number of threads in a warp: 32.")},
    {"__global__", "@",
     QT_TRANSLATE_NOOP("Vocabulary", "Makes a kernel: the host launches it, and every thread of the grid runs it.")},
    {"__device__", "@",
     QT_TRANSLATE_NOOP("Vocabulary", "Makes a function that kernels can call, or a variable in global memory.")},
    {"__host__", "@",
     QT_TRANSLATE_NOOP("Vocabulary", "Makes a function for the host. Add __device__ to call it from kernels too.")},
    {"__shared__", "@",
     QT_TRANSLATE_NOOP("Vocabulary", "One copy per block, in fast memory that all its threads see. It starts uninitialised.")},
    {"__constant__", "@",
     QT_TRANSLATE_NOOP("Vocabulary", "Memory that the host fills and kernels only read. It is fastest when a whole warp reads one address.")},
    {"__managed__", "@",
     QT_TRANSLATE_NOOP("Vocabulary", "A variable that both the host and the device can read and write.")},
    {"__restrict__", "@",
     QT_TRANSLATE_NOOP("Vocabulary", "Promises that no other pointer reaches the same memory, so that loads can be cached and reordered.")},
    {"__forceinline__ __noinline__", "@",
     QT_TRANSLATE_NOOP("Vocabulary", "Overrides the compiler's choice of whether to inline a function.")},
    {"__launch_bounds__", "@(int maxThreadsPerBlock, int minBlocksPerMultiprocessor)",
     QT_TRANSLATE_NOOP("Vocabulary", "Tells the compiler the largest block, so that it can budget registers.")},
    {"__syncthreads", "void @()",
     QT_TRANSLATE_NOOP("Vocabulary", "Waits until every thread of the block is here; then each sees what the others wrote before.")},
    {"__syncthreads_count __syncthreads_and __syncthreads_or", "int @(int predicate)",
     QT_TRANSLATE_NOOP("Vocabulary", "A block's barrier that also combines the predicate of all its threads.")},
    {"__syncwarp", "void @(unsigned mask = 0xffffffff)",
     QT_TRANSLATE_NOOP("Vocabulary", "Waits for the lanes in the mask; then each sees what the others wrote before.")},
    {"__threadfence __threadfence_block __threadfence_system", "void @()",
     QT_TRANSLATE_NOOP("Vocabulary", "Makes this thread's earlier writes visible before its later ones. It waits for no one.")},
    {"atomicAdd atomicSub", "T @(T *address, T value)",
     QT_TRANSLATE_NOOP("Vocabulary", "Adds or subtracts in one indivisible step, and returns the old value.")},
    {"atomicMin atomicMax", "T @(T *address, T value)",
     QT_TRANSLATE_NOOP("Vocabulary", "Keeps the smaller or larger integer in one indivisible step, and returns the old value.")},
    {"atomicAnd atomicOr atomicXor", "T @(T *address, T value)",
     QT_TRANSLATE_NOOP("Vocabulary", "Combines bits in one indivisible step, and returns the old value.")},
    {"atomicExch", "T @(T *address, T value)",
     QT_TRANSLATE_NOOP("Vocabulary", "Stores the value in one indivisible step, and returns the old one.")},
    {"atomicCAS", "T @(T *address, T expected, T value)",
     QT_TRANSLATE_NOOP("Vocabulary", "Stores the value only if the address holds the expected one, and returns what it held.")},
    {"atomicInc atomicDec", "unsigned @(unsigned *address, unsigned limit)",
     QT_TRANSLATE_NOOP("Vocabulary", "Counts up or down between 0 and the limit, wrapping round, and returns the old value.")},
    {"__shfl_sync", "T @(unsigned mask, T value, int sourceLane, int width = 32)",
     QT_TRANSLATE_NOOP("Vocabulary", "The value that another lane of the warp holds.")},
    {"__shfl_up_sync", "T @(unsigned mask, T value, unsigned delta, int width = 32)",
     QT_TRANSLATE_NOOP("Vocabulary", "The value of the lane that is delta below this one. The lowest lanes keep their own.")},
    {"__shfl_down_sync", "T @(unsigned mask, T value, unsigned delta, int width = 32)",
     QT_TRANSLATE_NOOP("Vocabulary", "The value of the lane that is delta above this one. The highest lanes keep their own.")},
    {"__shfl_xor_sync", "T @(unsigned mask, T value, int laneMask, int width = 32)",
     QT_TRANSLATE_NOOP("Vocabulary", "The value of the lane whose number is this one's XOR laneMask.")},
    {"__ballot_sync", "unsigned @(unsigned mask, int predicate)",
     QT_TRANSLATE_NOOP("Vocabulary", "One bit for each lane in the mask whose predicate is true.")},
    {"__all_sync __any_sync", "int @(unsigned mask, int predicate)",
     QT_TRANSLATE_NOOP("Vocabulary", "Whether the predicate holds for all, or for any, of the lanes in the mask.")},
    {"__activemask", "unsigned @()",
     QT_TRANSLATE_NOOP("Vocabulary", "The lanes that happen to be running together. It does not synchronise them.")},
    {"__match_any_sync", "unsigned @(unsigned mask, T value)",
     QT_TRANSLATE_NOOP("Vocabulary", "The lanes that hold the same value as this one.")},
    {"__reduce_add_sync __reduce_min_sync __reduce_max_sync", "T @(unsigned mask, T value)",
     QT_TRANSLATE_NOOP("Vocabulary", "Reduces an integer over the lanes in the mask. It needs compute capability 8.0.")},
    {"__ldg", "T @(const T *address)",
     QT_TRANSLATE_NOOP("Vocabulary", "Loads through the read-only cache.")},
    {"__popc __popcll", "int @(T bits)",
     QT_TRANSLATE_NOOP("Vocabulary", "The number of bits that are set.")},
    {"__clz __clzll", "int @(T bits)",
     QT_TRANSLATE_NOOP("Vocabulary", "The number of leading zero bits.")},
    {"__ffs __ffsll", "int @(T bits)",
     QT_TRANSLATE_NOOP("Vocabulary", "The position of the lowest set bit, from 1, or 0 if there is none.")},
    {"__brev __brevll", "T @(T bits)",
     QT_TRANSLATE_NOOP("Vocabulary", "The bits in reverse order.")},
    {"__umulhi __mulhi", "T @(T a, T b)",
     QT_TRANSLATE_NOOP("Vocabulary", "The upper 32 bits of the product.")},
    {"__float_as_int __float_as_uint __int_as_float __uint_as_float", "@(value)",
     QT_TRANSLATE_NOOP("Vocabulary", "Reads the same bits as another type.")},
    {"__float2half __half2float __float2bfloat16 __bfloat162float", "@(value)",
     QT_TRANSLATE_NOOP("Vocabulary", "Converts between float and a 16-bit type, rounding to nearest.")},
    {"__hadd __hsub __hmul __hdiv", "half @(half a, half b)",
     QT_TRANSLATE_NOOP("Vocabulary", "Arithmetic in half precision.")},
    {"min max", "T @(T a, T b)",
     QT_TRANSLATE_NOOP("Vocabulary", "The smaller or the larger of two numbers.")},
    {"fminf fmaxf", "float @(float a, float b)",
     QT_TRANSLATE_NOOP("Vocabulary", "The smaller or the larger of two numbers. If one is NaN, the other.")},
    {"sqrtf rsqrtf cbrtf", "float @(float x)",
     QT_TRANSLATE_NOOP("Vocabulary", "The square root, its reciprocal, or the cube root.")},
    {"expf exp2f expm1f logf log2f log10f log1pf", "float @(float x)",
     QT_TRANSLATE_NOOP("Vocabulary", "An exponential or a logarithm in single precision.")},
    {"sinf cosf tanf asinf acosf atanf sinhf coshf tanhf", "float @(float x)",
     QT_TRANSLATE_NOOP("Vocabulary", "A trigonometric or hyperbolic function in single precision. Angles are in radians.")},
    {"floorf ceilf truncf roundf rintf", "float @(float x)",
     QT_TRANSLATE_NOOP("Vocabulary", "Rounds to a whole number.")},
    {"fabsf erff", "float @(float x)",
     QT_TRANSLATE_NOOP("Vocabulary", "As in C, in single precision.")},
    {"powf fmodf atan2f hypotf copysignf", "float @(float a, float b)",
     QT_TRANSLATE_NOOP("Vocabulary", "As in C, in single precision.")},
    {"fmaf", "float @(float a, float b, float c)",
     QT_TRANSLATE_NOOP("Vocabulary", "a * b + c, rounded once.")},
    {"sincosf", "void @(float x, float *sine, float *cosine)",
     QT_TRANSLATE_NOOP("Vocabulary", "The sine and the cosine together.")},
    {"sqrt rsqrt exp log sin cos tan tanh fabs floor ceil", "double @(double x)",
     QT_TRANSLATE_NOOP("Vocabulary", "As in C. With a double it runs in double precision, which is slow on most cards.")},
    {"pow", "double @(double x, double y)",
     QT_TRANSLATE_NOOP("Vocabulary", "x to the power y. For a square, x * x is much faster.")},
    {"__expf __logf __log2f __sinf __cosf __tanf", "float @(float x)",
     QT_TRANSLATE_NOOP("Vocabulary", "A fast approximation, with fewer correct digits.")},
    {"__fdividef __powf", "float @(float a, float b)",
     QT_TRANSLATE_NOOP("Vocabulary", "A fast approximation, with fewer correct digits.")},
    {"__saturatef", "float @(float x)",
     QT_TRANSLATE_NOOP("Vocabulary", "Clamps to the range from 0 to 1.")},
    {"isnan isinf isfinite", "bool @(T x)",
     QT_TRANSLATE_NOOP("Vocabulary", "Tests what kind of number this is.")},
    {"make_float2 make_int2 make_uint2 make_double2", "@(x, y)",
     QT_TRANSLATE_NOOP("Vocabulary", "Makes a vector of two components.")},
    {"make_float3 make_int3 make_uint3 make_uchar3", "@(x, y, z)",
     QT_TRANSLATE_NOOP("Vocabulary", "Makes a vector of three components.")},
    {"make_float4 make_int4 make_uint4 make_uchar4", "@(x, y, z, w)",
     QT_TRANSLATE_NOOP("Vocabulary", "Makes a vector of four components.")},
    {"dim3", "@(unsigned x = 1, unsigned y = 1, unsigned z = 1)",
     QT_TRANSLATE_NOOP("Vocabulary", "The size of a grid or a block.")},
    {"printf", "int @(const char *format, ...)",
     QT_TRANSLATE_NOOP("Vocabulary", "Prints to the Output panel, once for every thread that gets here.")},
    {"assert", "void @(condition)",
     QT_TRANSLATE_NOOP("Vocabulary", "Ends the launch, and names the thread, if the condition is false.")},
    {"clock64", "long long @()",
     QT_TRANSLATE_NOOP("Vocabulary", "The multiprocessor's cycle counter.")},
    {"cudaMalloc", "cudaError_t @(void **pointer, size_t bytes)",
     QT_TRANSLATE_NOOP("Vocabulary", "Allocates uninitialised device memory, which the host cannot read directly.")},
    {"cudaMallocManaged", "cudaError_t @(void **pointer, size_t bytes)",
     QT_TRANSLATE_NOOP("Vocabulary", "Allocates memory that both the host and the device can use.")},
    {"cudaMallocHost", "cudaError_t @(void **pointer, size_t bytes)",
     QT_TRANSLATE_NOOP("Vocabulary", "Allocates pinned host memory, which copies faster.")},
    {"cudaFree cudaFreeHost", "cudaError_t @(void *pointer)",
     QT_TRANSLATE_NOOP("Vocabulary", "Releases an allocation.")},
    {"cudaMemcpy", "cudaError_t @(void *to, const void *from, size_t bytes, cudaMemcpyKind kind)",
     QT_TRANSLATE_NOOP("Vocabulary", "Copies bytes, after earlier launches have finished. The destination comes first.")},
    {"cudaMemcpyAsync", "cudaError_t @(void *to, const void *from, size_t bytes, cudaMemcpyKind kind, cudaStream_t stream)",
     QT_TRANSLATE_NOOP("Vocabulary", "Queues a copy on a stream.")},
    {"cudaMemcpyToSymbol", "cudaError_t @(T &symbol, const void *from, size_t bytes)",
     QT_TRANSLATE_NOOP("Vocabulary", "Fills a __constant__ or __device__ variable.")},
    {"cudaMemcpyHostToDevice cudaMemcpyDeviceToHost cudaMemcpyDeviceToDevice", "cudaMemcpyKind @",
     QT_TRANSLATE_NOOP("Vocabulary", "The direction of a copy.")},
    {"cudaMemset", "cudaError_t @(void *pointer, int byte, size_t bytes)",
     QT_TRANSLATE_NOOP("Vocabulary", "Sets every byte, not every element, to a value.")},
    {"cudaDeviceSynchronize", "cudaError_t @()",
     QT_TRANSLATE_NOOP("Vocabulary", "Waits for all launches, and returns the error of any that failed.")},
    {"cudaGetLastError", "cudaError_t @()",
     QT_TRANSLATE_NOOP("Vocabulary", "Returns and clears the last error. Call it right after a launch.")},
    {"cudaGetErrorString", "const char *@(cudaError_t error)",
     QT_TRANSLATE_NOOP("Vocabulary", "An error in words.")},
    {"cudaSuccess", "cudaError_t @",
     QT_TRANSLATE_NOOP("Vocabulary", "What a call returns when it has not failed.")},
    {"cudaGetDeviceProperties", "cudaError_t @(cudaDeviceProp *properties, int device)",
     QT_TRANSLATE_NOOP("Vocabulary", "A device's name and limits.")},
    {"cudaEventCreate", "cudaError_t @(cudaEvent_t *event)",
     QT_TRANSLATE_NOOP("Vocabulary", "Makes an event, for timing or ordering work on the device.")},
    {"cudaEventRecord", "cudaError_t @(cudaEvent_t event, cudaStream_t stream = 0)",
     QT_TRANSLATE_NOOP("Vocabulary", "Queues an event behind the stream's work.")},
    {"cudaEventSynchronize cudaEventDestroy", "cudaError_t @(cudaEvent_t event)",
     QT_TRANSLATE_NOOP("Vocabulary", "Waits for an event, or releases it.")},
    {"cudaEventElapsedTime", "cudaError_t @(float *milliseconds, cudaEvent_t start, cudaEvent_t end)",
     QT_TRANSLATE_NOOP("Vocabulary", "The time between two events.")},
    {"cudaStreamCreate", "cudaError_t @(cudaStream_t *stream)",
     QT_TRANSLATE_NOOP("Vocabulary", "Makes a queue whose work can overlap with that of others.")},
    {"cudaStreamSynchronize cudaStreamDestroy", "cudaError_t @(cudaStream_t stream)",
     QT_TRANSLATE_NOOP("Vocabulary", "Waits for a stream, or releases it.")},
};
// clang-format on

QStringList wordsOf(const char *text)
{
    return QString::fromLatin1(text).split(' ');
}

} // namespace

const QStringList &languageKeywords()
{
    static const QStringList words =
        wordsOf("alignas alignof asm break case catch class const const_cast constexpr continue decltype default "
                "define delete do else "
                "enum explicit extern false for friend goto if include inline mutable namespace new noexcept nullptr "
                "operator pragma private "
                "protected public reinterpret_cast return sizeof static static_assert static_cast struct switch "
                "template this throw "
                "true try typedef typename union unroll using virtual volatile while __align__ __constant__ __device__ "
                "__forceinline__ "
                "__global__ __host__ __launch_bounds__ __managed__ __noinline__ __restrict__ __shared__");
    return words;
}

const QStringList &typeNames()
{
    static const QStringList words = [] {
        QStringList names = wordsOf("auto void signed unsigned long dim3 __half half2 __half2 ptrdiff_t cudaError_t "
                                    "cudaEvent_t cudaStream_t cudaDeviceProp");
        for (const std::string &name : buffer::builtinTypeNames())
            names << wordsOf(name.c_str());
        names.removeDuplicates();
        return names;
    }();
    return words;
}

const QStringList &builtinNames()
{
    static const QStringList words = [] {
        QStringList names;
        for (const BuiltinFamily &family : builtinFamilies)
            names << wordsOf(family.names);
        return names;
    }();
    return words;
}

std::optional<Help> builtinHelp(const QString &name)
{
    for (const BuiltinFamily &family : builtinFamilies) {
        if (wordsOf(family.names).contains(name))
            return Help{QString::fromLatin1(family.form).replace('@', name),
                        QCoreApplication::translate("Vocabulary", family.meaning)};
    }
    return {};
}

} // namespace wg::ui
