#pragma once

#include "core/cells/Plane.h"
#include "ui/inspector/InspectorPanel.h"

namespace wg::ui {

/// A cell, with the buffer that it is in.
struct NamedCell {
    std::string buffer;
    cells::Cell cell;
};

/// All that the inspector's panes share. The panel owns it, and tells them when it changes.
struct Scene {
    std::vector<std::shared_ptr<const cells::Subject>> subjects;
    std::vector<run::Launch> launches;
    std::vector<Finding> findings;
    std::vector<Highlight> highlights;
    std::optional<NamedCell> current;

    /// Null if there is none.
    std::shared_ptr<const cells::Subject> find(const std::string &name) const;
    bool holds(const NamedCell &cell) const;
    /// The one that the user most likely wants to see: a wrong one, else a result. There is at least one.
    const cells::Subject &mostTelling() const;
};

/// The elements of this buffer that a finding names. An overrun counts for the end that it passes.
std::vector<int64_t> elementsOf(const Finding &finding, const run::Buffer &buffer);

} // namespace wg::ui
