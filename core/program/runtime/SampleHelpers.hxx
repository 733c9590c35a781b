// The usual helpers of the CUDA samples, for a program that includes their headers and has no copy of them.

#include <math.h>
#include <strings.h>
#include <sys/time.h>

#define EXIT_WAIVED 2
#ifndef MAX
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#endif
#ifndef MIN
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#endif

inline void wgRequireSuccess(cudaError_t status, const char *what, const char *file, int line)
{
    if (status == cudaSuccess)
        return;
    fprintf(stderr, "%s:%d: %s: %s (%s)\n", file, line, what, cudaGetErrorString(status), cudaGetErrorName(status));
    exit(EXIT_FAILURE);
}
#define checkCudaErrors(call) wgRequireSuccess((call), #call, __FILE__, WG_LINE_)
#define getLastCudaError(message) wgRequireSuccess(cudaGetLastError(), message, __FILE__, WG_LINE_)

// What follows `-name=` or `--name=`; empty for the bare flag, and null without it.
inline const char *wgFlagValue(int argc, const char **argv, const char *name)
{
    for (int at = argc - 1; at > 0; --at) {
        const char *flag = argv[at] + strspn(argv[at], "-");
        const size_t length = strcspn(flag, "=");
        if (length == strlen(name) && strncasecmp(flag, name, length) == 0)
            return flag + length + (flag[length] == '=');
    }
    return nullptr;
}
inline bool checkCmdLineFlag(int argc, const char **argv, const char *name) { return wgFlagValue(argc, argv, name); }
inline bool getCmdLineArgumentString(int argc, const char **argv, const char *name, char **value) { return (*value = (char *)wgFlagValue(argc, argv, name)); }
inline int getCmdLineArgumentInt(int argc, const char **argv, const char *name) { return checkCmdLineFlag(argc, argv, name) ? atoi(wgFlagValue(argc, argv, name)) : 0; }
inline float getCmdLineArgumentFloat(int argc, const char **argv, const char *name) { return checkCmdLineFlag(argc, argv, name) ? atof(wgFlagValue(argc, argv, name)) : 0; }

inline int _ConvertSMVer2Cores(int major, int minor) { return major == 3 ? 192 : major == 7 || (minor == 0 && (major == 6 || major == 8)) ? 64 : 128; }
inline int gpuGetMaxGflopsDeviceId() { return 0; }
inline int gpuDeviceInit(int device) { return cudaSetDevice(device) == cudaSuccess ? device : -1; }

inline int findCudaDevice(int, const char **)
{
    cudaDeviceProp card;
    cudaGetDeviceProperties(&card, 0);
    printf("Device 0: %s, compute capability %d.%d\n\n", card.name, card.major, card.minor);
    return 0;
}

inline bool checkCudaCapabilities(int major, int minor)
{
    cudaDeviceProp card;
    cudaGetDeviceProperties(&card, 0);
    return card.major * 10 + card.minor >= major * 10 + minor;
}

// Times are in milliseconds.
class StopWatchInterface
{
public:
    void start() { m_startedAt = now(), m_isRunning = true; }
    void stop() { m_total = getTime(), m_isRunning = false, ++m_laps; }
    void reset() { m_total = m_laps = 0, m_startedAt = now(); }
    float getTime() const { return m_total + (m_isRunning ? now() - m_startedAt : 0); }
    float getAverageTime() const { return m_laps > 0 ? m_total / m_laps : 0; }

private:
    static double now()
    {
        timeval time;
        gettimeofday(&time, nullptr);
        return time.tv_sec * 1e3 + time.tv_usec / 1e3;
    }

    double m_startedAt = 0, m_total = 0;
    int m_laps = 0;
    bool m_isRunning = false;
};
inline bool sdkCreateTimer(StopWatchInterface **timer) { return (*timer = new StopWatchInterface); }
inline bool sdkDeleteTimer(StopWatchInterface **timer) { return delete *timer, *timer = nullptr, true; }
inline bool sdkStartTimer(StopWatchInterface **timer) { return *timer ? (*timer)->start() : void(), true; }
inline bool sdkStopTimer(StopWatchInterface **timer) { return *timer ? (*timer)->stop() : void(), true; }
inline bool sdkResetTimer(StopWatchInterface **timer) { return *timer ? (*timer)->reset() : void(), true; }
inline float sdkGetTimerValue(StopWatchInterface **timer) { return *timer ? (*timer)->getTime() : 0; }
inline float sdkGetAverageTimerValue(StopWatchInterface **timer) { return *timer ? (*timer)->getAverageTime() : 0; }

// With a threshold, that share of the elements may be further off than epsilon.
template <class T, class S> bool compareData(const T *reference, const T *data, unsigned count, S epsilon, float threshold)
{
    unsigned wrong = 0;
    for (unsigned at = 0; at < count; ++at)
        wrong += !(fabs(double(reference[at]) - double(data[at])) <= epsilon);
    return wrong == 0 || wrong < count * threshold;
}

inline bool sdkCompareL2fe(const float *reference, const float *data, unsigned count, float epsilon)
{
    double error = 0, size = 0;
    for (unsigned at = 0; at < count; ++at)
        error += pow(reference[at] - data[at], 2), size += pow(reference[at], 2);
    return sqrt(error) < epsilon * sqrt(size);
}
