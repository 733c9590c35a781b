#include "tests/remote/cluster/Cluster.h"
#include "ui/common/Theme.h"

#include <QApplication>
#include <gtest/gtest.h>

int main(int argc, char **argv)
{
    testing::InitGoogleTest(&argc, argv);
    if (!GTEST_FLAG_GET(list_tests))
        wg::test::Cluster::isolate();
    qputenv("QT_QPA_PLATFORM", "offscreen");
    const QApplication application(argc, argv);
    wg::ui::Theme::instance().apply(wg::ui::Theme::Mode::Light);
    return RUN_ALL_TESTS();
}
