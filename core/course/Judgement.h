#pragma once

#include "core/run/Report.h"

namespace wg::course {

struct CaseResult {
    std::string name;
    /// Pass, Wrong or Error; Stopped if an earlier case made this one pointless.
    run::Status status = run::Status::Stopped;
    int line = 0;        ///< In the submission; 0 if the problem has no place there.
    std::string problem; ///< Empty for a pass.
    double seconds = 0;
};

/// What became of one submission.
struct Judgement {
    std::string name;
    std::vector<CaseResult> cases;

    size_t passedCount() const;
    /// The first case that did not pass; null if all did.
    const CaseResult *firstFailure() const;
    run::Status status() const;
};

/// A row for each submission, in UTF-8 with a BOM, as spreadsheets want it.
std::string toCsv(const std::vector<Judgement> &judgements);
/// A test suite for each submission, with a test for each case.
std::string toJUnit(const std::vector<Judgement> &judgements);

} // namespace wg::course
