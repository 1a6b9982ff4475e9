#pragma once

#include <string>
#include <vector>

#include "analysis/margins/question.hpp"

namespace locksim::analysis {

/// The questions about one property of one design, and then their answers.
struct Survey {
  Subject* subject = nullptr;
  std::string property;
  std::vector<Question> questions;
  bool wants_fault_sets = false;

  Finding as_written;
  Finding without_faults;
  std::vector<Margin> margins;  ///< One for each question.
};

/// Answers every question, and fills in each subject's `properties` with verdicts and margins.
/// A design's two exclusion properties must have the same questions.
void conduct(std::vector<Survey>& surveys, const Resources& resources);

/// The questions for those of `faults` that can strike the design; for all that can, if it is
/// empty.
std::vector<Question> questions_on(const LoadedScenario& design,
                                   const std::vector<std::string>& faults);

}  // namespace locksim::analysis
