#pragma once

#include "core/lab/Plan.h"
#include "core/run/Report.h"
#include "core/run/Request.h"

#include <QDir>

namespace wg::course {

/// One set of values on which submissions are judged. Its inputs and right answers are computed once, from the
/// teacher's source alone, so that no macro or function of a student's can change them.
class Case
{
public:
    /// The lab as it stands, and then each of its `case` lines. Throws Error.
    static std::vector<Case> of(const run::Request &assignment);

    /// "n = 1000, seed = 7"
    const std::string &name() const { return m_name; }

    /// Fills the buffers and computes the host's values, but runs none of the teacher's kernels.
    run::Request referenceRequest() const;
    /// Keeps that run's values as files in `folder`, which must outlast the judging. Throws Error.
    void keepReference(const run::Report &report, const QDir &folder);

    /// After keepReference(): the student's source under the teacher's directives. Every line keeps its number.
    /// Throws Error if the source is not text.
    run::Request submissionRequest(std::string_view source, const std::string &path) const;
    /// The assignment's local headers, which a submission may include too.
    const std::vector<std::string> &headers() const { return m_headers; }

private:
    Case(run::Request assignment, const std::vector<lab::Setting> &settings);

    run::Request m_assignment;
    std::vector<lab::Setting> m_settings;
    lab::Plan m_plan;
    std::string m_name;
    std::string m_directives;
    std::vector<std::string> m_headers;
    std::vector<lab::Setting> m_sourceConstants; ///< The student's kernels see the teacher's values of these.
};

} // namespace wg::course
