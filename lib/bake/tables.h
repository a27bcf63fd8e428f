// The CSV files of a bake. docs/output.md gives their columns.
#pragma once

#include <string>

#include "bake/job.h"

namespace ripplebake {

// `values` are Measured::probes.
std::string probes_table(const Job& job, const std::vector<float>& values);
std::string events_table(const Job& job);

}  // namespace ripplebake
