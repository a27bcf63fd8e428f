// What each subcommand takes and does. main.cpp fills the options from the command line. Results go to stdout and
// messages to stderr; a command that fails throws.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace ripplebake {

struct BakeOptions {
  std::string scene;
  std::optional<std::string> output;
  std::string backend = "auto";
  std::optional<int> device;
  std::optional<int> threads;
  std::vector<std::string> settings;
  std::optional<std::string> target;
  std::optional<std::uint64_t> budget;  // bytes
  std::string texture_format = "rgba8";
  std::optional<std::string> frames;
  std::optional<std::string> shard;
  std::optional<std::string> depfile;
  bool force = false;
  bool verify = false;
  bool watch = false;
  bool dry_run = false;
  bool json = false;
  bool quiet = false;
};
void run_bake(const BakeOptions& options);
// Of the folder `output`.
void run_merge(const BakeOptions& options);

// The commands below that return a number return the exit status.
struct BatchOptions {
  BakeOptions bake;
  std::vector<std::string> scenes;
  std::vector<std::string> sweeps;
  std::optional<std::string> report;
  std::optional<std::string> junit;
  bool slurm = false;
  int parts = 1;
  int retries = 2;
  bool wait = false;
  std::vector<std::string> sbatch;
};
int run_batch(const BatchOptions& options);

struct CompareOptions {
  std::string first;
  std::string second;
  double tolerance = 0;
  bool json = false;
};
int run_compare(const CompareOptions& options);

struct LockOptions {
  std::string folder;
  std::optional<std::string> output;
  std::optional<std::string> check;
  bool json = false;
};
int run_lock(const LockOptions& options);

struct SdfOptions {
  std::string mask;
  std::string output;
  std::string size;
  std::optional<std::string> resolution;
  std::string map = "sdf";
  std::string channel = "auto";
  double threshold = 0.5;
  bool invert = false;
  std::optional<double> band;
  bool border = false;
  std::string wrap = "none";
  double min_area = 0;
  std::optional<int> bits;
  std::optional<int> threads;
  bool json = false;
  bool quiet = false;
};
void run_sdf(const SdfOptions& options);

struct PreviewOptions {
  std::string folder;
  std::optional<std::string> output;
  std::optional<int> threads;
  bool json = false;
  bool quiet = false;
};
void run_preview(const PreviewOptions& options);

struct CheckOptions {
  std::vector<std::string> scenes;
  std::vector<std::string> settings;
  bool json = false;
  bool quiet = false;
};
// True if every scene is valid.
bool run_check(const CheckOptions& options);

struct InitOptions {
  std::string preset;
  std::optional<std::string> output;
};
void run_init(const InitOptions& options);

void run_presets(bool json);
void run_devices(bool json);

}  // namespace ripplebake
