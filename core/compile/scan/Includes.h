#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace wg::compile {

/// A source with its local headers pasted in between `#line` markers. Host code is hidden in it, or device code is,
/// across all its files at once, and no compiler needs to be given a changed copy of a header.
struct Unit {
    std::string fileName; ///< What the compilers call the source itself.
    std::string text;
    std::vector<std::string> headers;
};

inline constexpr std::string_view linkOption = "--link=";

/// Headers are looked for beside the file that includes them, and in the `-I` folders of `options`. Those that are not
/// found stay as `#include` lines. Throws Error for a header that cannot be read, and past the size limit.
/// The sources that `options` name with `linkOption` follow the text: see joinSources().
/// `unsavedHeaders` are as in Request.
Unit assembleUnit(std::string_view source, const std::string &path, const std::vector<std::string> &options,
                  const std::map<std::string, std::string> &unsavedHeaders = {});

/// One word each, with a value joined to its flag: "-D", "N=4" becomes "-DN=4".
std::vector<std::string> joinOptionValues(const std::vector<std::string> &options);

} // namespace wg::compile
