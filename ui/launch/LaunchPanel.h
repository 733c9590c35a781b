#pragma once

#include "core/compile/Signature.h"
#include "core/device/Properties.h"
#include "core/lab/Directive.h"

#include <QPointer>
#include <QStackedWidget>
#include <QTimer>

class QComboBox;
class QToolButton;

namespace wg::ui {

class DirectiveSection;
class Document;
class EmptyState;
class LaunchForm;

/// A view of a document's directives. It keeps no state of its own: each change is an edit of the text.
class LaunchPanel : public QStackedWidget
{
    Q_OBJECT

public:
    explicit LaunchPanel(QWidget *parent = nullptr);

    /// It may be null.
    void setDocument(Document *document);
    void setKernels(std::vector<compile::Kernel> kernels);
    /// The device whose limits the launch is held to.
    void setDevice(device::Properties device);
    /// Shows the launch that is on this line, if there is one.
    void showLine(int line);
    /// Writes what is being typed in a field into the document, as leaving the field would.
    void commit();
    /// Opens the form for a new buffer that holds this data file, once any other form has closed.
    void addDataFile(const QString &path);

signals:
    /// Something that the user should know about an edit that was made for them, or could not be.
    void noticed(const QString &text);

private:
    QWidget *buildForms();
    void buildAddMenus();
    void refresh();
    void refreshSections();
    void refreshEmptyState();
    std::vector<size_t> launchDirectives() const;

    void changeLaunch(const lab::LaunchDirective &launch);
    void proposeLaunch(const compile::Kernel &kernel);
    void openDialog(const lab::DirectiveBody &body, std::optional<size_t> directive = {});
    void remove(size_t directive);

    QPointer<Document> m_document;
    std::vector<compile::Kernel> m_kernels;
    device::Properties m_device;
    QTimer m_refresh;
    EmptyState *m_empty;
    QComboBox *m_launchChoice;
    QToolButton *m_addLaunch;
    QToolButton *m_removeLaunch;
    LaunchForm *m_form;
    DirectiveSection *m_constants;
    DirectiveSection *m_buffers;
    DirectiveSection *m_expectations;
    DirectiveSection *m_others;
};

} // namespace wg::ui
