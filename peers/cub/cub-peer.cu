// Times CUB on the benchmark's primitives by the GPU's clock. docs/peers.md gives the method.
// It takes the arguments, and prints the rows, that crates/bench/shared defines.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <fstream>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

#include <cub/device/device_histogram.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#include <thrust/iterator/counting_iterator.h>

using Word = unsigned;
using Clock = std::chrono::steady_clock;

static void check(cudaError_t error) {
    if (error != cudaSuccess) throw std::runtime_error(cudaGetErrorString(error));
}

static double milliseconds_since(Clock::time_point start) {
    return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

struct Buffer {
    static inline size_t bytes_in_use = 0;
    const size_t bytes;
    Word* at = nullptr;

    explicit Buffer(size_t words) : bytes(words * sizeof(Word)) {
        check(cudaMalloc(&at, bytes));
        bytes_in_use += bytes;
    }
    Buffer(const Buffer&) = delete;
    ~Buffer() {
        cudaFree(at);
        bytes_in_use -= bytes;
    }
};

static std::vector<Word> download(const Word* start, size_t len) {
    std::vector<Word> words(len);
    check(cudaMemcpy(words.data(), start, len * sizeof(Word), cudaMemcpyDeviceToHost));
    return words;
}

// As `key` and `flag` in numbers.rs.
__global__ void make_input(Word len, Word* keys, Word* flags, Word* indices) {
    Word index = blockIdx.x * blockDim.x + threadIdx.x, key = index;
    if (index >= len) return;
    key = (key ^ key >> 16) * 0x9e3779b1u;
    key = (key ^ key >> 16) * 0x85ebca77u;
    key ^= key >> 16;
    keys[index] = key;
    if (flags) flags[index] = key & 1;
    if (indices) indices[index] = index;
}

// As in numbers.rs.
static Word checksum(const Word* result, Word len) {
    Word window = std::min(len, 1024u), sum = len;
    for (Word start : {0u, (len - window) / 2, len - window}) {
        for (Word word : download(result + start, window)) sum = sum * 31 + word;
    }
    return sum;
}

// Holds the GPU up while the CPU queues the work, so that no gap between launches is timed.
__global__ void hold_up() {
    for (long long start = clock64(); clock64() - start < 400000;) {}
}

struct Samples {
    std::vector<double> gpu, cpu;
};

// As a phase of `rounds` in timing.rs.
static Samples time_rounds(const std::function<void()>& work, double milliseconds) {
    Samples samples;
    cudaEvent_t before, after;
    check(cudaEventCreate(&before));
    check(cudaEventCreate(&after));
    for (auto start = Clock::now();;) {
        hold_up<<<1, 1>>>();
        auto queued = Clock::now();
        check(cudaEventRecord(before));
        work();
        check(cudaEventRecord(after));
        samples.cpu.push_back(milliseconds_since(queued));
        float gpu;
        check(cudaEventSynchronize(after));
        check(cudaEventElapsedTime(&gpu, before, after));
        samples.gpu.push_back(gpu);
        if (samples.gpu.size() == 300 || milliseconds_since(start) >= milliseconds) break;
    }
    check(cudaEventDestroy(before));
    check(cudaEventDestroy(after));
    return samples;
}

static double percentile(std::vector<double> times, size_t percent) {
    std::sort(times.begin(), times.end());
    return times[(times.size() * percent + 99) / 100 - 1];
}

static std::string peak_host_bytes() {
    std::ifstream status("/proc/self/status");
    for (std::string line; std::getline(status, line);) {
        if (line.rfind("VmHWM:", 0) == 0) return std::to_string(std::stoull(line.substr(6)) * 1024);
    }
    return "null";
}

static void measure(const std::string& scene, int len) {
    bool compacts = scene == "compact" || scene == "compact-indices", pairs = scene == "sort-pairs";
    Word output_len = scene == "reduce" ? 1 : scene == "histogram" ? 256 : len;
    Buffer keys(len), flags(compacts ? len : 0), indices(pairs ? len : 0);
    Buffer output(output_len), values(pairs ? len : 0), kept(1);
    make_input<<<(len - 1) / 256 + 1, 256>>>(len, keys.at, flags.at, indices.at);

    // Without scratch memory, a call only says how much it needs.
    size_t bytes = 0;
    auto call = [&](void* scratch) {
        using namespace cub;
        if (scene == "copy") {
            return cudaMemcpyAsync(output.at, keys.at, keys.bytes, cudaMemcpyDeviceToDevice);
        } else if (scene == "reduce") {
            return DeviceReduce::Sum(scratch, bytes, keys.at, output.at, len);
        } else if (scene == "scan") {
            return DeviceScan::ExclusiveSum(scratch, bytes, keys.at, output.at, len);
        } else if (scene == "compact") {
            return DeviceSelect::Flagged(
                scratch, bytes, keys.at, flags.at, output.at, kept.at, len);
        } else if (scene == "compact-indices") {
            thrust::counting_iterator<Word> counting(0);
            return DeviceSelect::Flagged(
                scratch, bytes, counting, flags.at, output.at, kept.at, len);
        } else if (scene == "histogram") {
            return DeviceHistogram::HistogramEven(
                scratch, bytes, keys.at, output.at, 257, 0ull, 1ull << 32, len);
        } else if (scene == "sort-keys") {
            return DeviceRadixSort::SortKeys(scratch, bytes, keys.at, output.at, len);
        } else if (pairs) {
            return DeviceRadixSort::SortPairs(
                scratch, bytes, keys.at, output.at, indices.at, values.at, len);
        }
        throw std::runtime_error("there is no such scene");
    };
    auto start = Clock::now();
    check(call(nullptr));
    Buffer scratch(bytes / sizeof(Word) + 1);
    auto work = [&] { check(call(scratch.at)); };
    work();
    check(cudaDeviceSynchronize());
    double first = milliseconds_since(start);
    time_rounds(work, 200);
    Samples samples = time_rounds(work, 400);

    cudaDeviceProp device;
    check(cudaGetDeviceProperties(&device, 0));
    Word result_len = compacts ? download(kept.at, 1)[0] : output_len;
    std::printf(
        "{\"device\":\"%s\",\"scene\":\"%s\",\"instances\":%d,\"ms\":%.4f,\"p99_ms\":%.4f,"
        "\"cpu_ms\":%.4f,\"frames\":%zu,\"first_frame_ms\":%.4f,\"host_bytes\":%s,"
        "\"gpu_bytes\":%zu,\"checksum\":%u,\"cub_version\":%d}\n",
        device.name, scene.c_str(), len, percentile(samples.gpu, 50), percentile(samples.gpu, 99),
        percentile(samples.cpu, 50), samples.gpu.size(), first, peak_host_bytes().c_str(),
        Buffer::bytes_in_use, checksum(pairs ? values.at : output.at, result_len), CUB_VERSION);
    std::fflush(stdout);
}

int main(int count, char** arguments) {
    int outcome = 0;
    // The cases come first, and no option after them applies here.
    for (int index = 1; index < count && arguments[index][0] != '-'; index++) {
        std::string text = arguments[index];
        try {
            size_t colon = text.find(':');
            int len = colon == text.npos ? 0 : std::stoi(text.substr(colon + 1));
            if (len <= 0) throw std::runtime_error("it is not NAME:COUNT with a count above 0");
            // Forgets the peak of resident memory.
            std::ofstream("/proc/self/clear_refs") << 5;
            measure(text.substr(0, colon), len);
        } catch (const std::exception& error) {
            std::fprintf(stderr, "error: %s: %s\n", text.c_str(), error.what());
            outcome = 1;
        }
    }
    return outcome;
}
