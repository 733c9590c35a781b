#include "core/buffer/DataFile.h"
#include "core/base/Diagnostic.h"
#include "tests/buffer/Owned.h"

#include <QCoreApplication>
#include <QFile>
#include <QImage>
#include <QTemporaryDir>
#include <gtest/gtest.h>

#include <random>

namespace wg::buffer {
namespace {

using namespace std::string_literals;
using Numbers = std::vector<double>;

class DataFile : public testing::Test
{
protected:
    std::string path(const char *name) const
    {
        return m_folder.filePath("Задания 課題 "s.append(name).c_str()).toStdString();
    }

    std::string save(const char *name, const std::string &bytes) const
    {
        QFile file(QString::fromStdString(path(name)));
        EXPECT_TRUE(file.open(QFile::WriteOnly));
        file.write(bytes.data(), qint64(bytes.size()));
        return path(name);
    }

    std::string bytesOf(const char *name) const
    {
        QFile file(QString::fromStdString(path(name)));
        return file.open(QFile::ReadOnly) ? file.readAll().toStdString() : "";
    }

    static Owned read(const std::string &file, const ElementType &type, const Shape &shape = {})
    {
        Owned buffer(type, shape.empty() ? readShape(file, type) : shape);
        readFile(file, buffer.layout, buffer.bytes.data());
        return buffer;
    }

    static Owned read(const std::string &file, const char *type = "float", const Shape &shape = {})
    {
        return read(file, *builtinType(type), shape);
    }

    static testing::AssertionResult refuses(const std::string &file, const std::string &cause,
                                            const char *type = "float", const Shape &shape = {})
    {
        try {
            return testing::AssertionFailure()
                   << "read as " << testing::PrintToString(read(file, type, shape).numbers());
        } catch (const Error &error) {
            return testing::AssertionResult(std::string(error.what()).find(cause) != std::string::npos) << error.what();
        }
    }

    static std::string npy(const std::string &header, const std::string &values)
    {
        return "\x93NUMPY\1\0"s + char(header.size()) + '\0' + header + values;
    }

    QTemporaryDir m_folder;
};

TEST_F(DataFile, EveryTypeSurvivesNpyAndCsv)
{
    std::vector<ElementType> types{particleType()};
    for (const char *name : {"bool", "char", "unsigned short", "long long", "half", "__nv_bfloat16", "float", "double",
                             "uchar3", "float4"})
        types.push_back(*builtinType(name));
    for (const ElementType &type : types) {
        const Owned buffer(type, {5, 7},
                           isFloat(type.components[0].scalar) ? Fill{Fill::Kind::Randn, 1}
                                                              : Fill{Fill::Kind::Randint, 1, 0, 100});
        for (const char *name : {"a.npy", "a.csv"}) {
            writeFile(path(name), buffer.view());
            const Owned back = read(path(name), type);
            EXPECT_EQ(back.layout, buffer.layout) << type.name << name;
            EXPECT_EQ(back.bytes, buffer.bytes) << type.name << name;
        }
    }
    writeFile(path("v.npy"), Owned("float4", {3}).view());
    EXPECT_EQ(bytesOf("v.npy").substr(0, 70),
              "\x93NUMPY\1\0v\0{'descr': '<f4', 'fortran_order': False, 'shape': (3, 4), } "s);
}

TEST_F(DataFile, ReadsNpyInEitherOrder)
{
    const std::string file = save("a.npy", npy("{'descr': '>i2', 'fortran_order': True, 'shape': (2, 2, 2)}",
                                               "\0\0\0\4\0\2\0\6\0\1\0\5\0\3\1\7"s));
    EXPECT_EQ(read(file).numbers(), (Numbers{0, 1, 2, 3, 4, 5, 6, 263}));
    EXPECT_EQ(read(file, "int2").layout.shape, (Shape{2, 2}));
    EXPECT_TRUE(refuses(file, "263, which does not fit", "unsigned char"));
    EXPECT_TRUE(refuses(file, "but the buffer takes 9", "int", {9}));
    EXPECT_TRUE(
        refuses(save("b.npy", npy("{'descr': '<f4', 'shape': (99999999999, 99999999999)}", "1234")), "cut off"));
    EXPECT_TRUE(refuses(save("c.npy", npy("{'descr': '<c8', 'shape': (1,)}", "12345678")), "'<c8'"));
    EXPECT_TRUE(refuses(path("missing.npy"), "no such file"));
}

TEST_F(DataFile, ReadsTablesAsPeopleSaveThem)
{
    std::string utf16 = "\xff\xfe";
    for (const char c : "0.5\t1.5\t2.5\r\n3.5\t-4.5\t5.5\r\n"s)
        utf16 += {c, '\0'};
    for (const std::string &text :
         {"0.5,1.5,2.5\n3.5,-4.5,5.5"s,
          "\xef\xbb\xbf"
          "0.5, 1.5, 2.5,\r\n\r\n,,\r\n3.5, -4.5, 5.5,\r\n"s,
          "Results 2024;;\rx;y;z\r0,5;1,5;2,5\r3,5;-4,5;5,5\r"s, "# saved\n5.0e-01 1.5D+00   2.5\n  3.5 -4.5 +5.5\n"s,
          "\"0,5\",\"1,5\",\"2,5\"\n\"3,5\",\"\xe2\x88\x92"
          "4,5\",\"5,5\"\n"s,
          "Results 2024\n0.5 1.5 2.5\n3.5 -4.5 5.5\n"s, "Heat at 0.5\n0.5 1.5 2.5\n3.5 -4.5 5.5\n"s,
          "Results, second run\n0.5,1.5,2.5\n3.5,-4.5,5.5\n"s, "Run,7,today\nx,y,z\n0.5,1.5,2.5\n3.5,-4.5,5.5\n"s,
          "\"mass\r\n(kg)\",\"step\n2\nof \"\"3\"\"\",z\r\n0.5,1.5,2.5\r\n3.5,-4.5,5.5\r\n"s,
          "5\" disks\n\"0.5\",1.5,2.5\n3.5,-4.5,5.5\n"s, "```csv\n0.5,1.5,2.5\n3.5,-4.5,5.5\n```\n"s,
          ",a,b,c\n0,0.5,1.5,2.5\n1,3.5,-4.5,5.5\n"s, ",0,1,2\n0,0.5,1.5,2.5\n1,3.5,-4.5,5.5\n"s,
          "\"\";\"a\";\"b\";\"c\"\n\"1\";0,5;1,5;2,5\n\"2\";3,5;-4,5;5,5\n"s, "sep=;\n;0.5;1.5;2.5\n;3.5;-4.5;5.5\n"s,
          "first x\tsecond\tthird\n0,5\t1,5\t2,5\n3,5\t-4,5\t5,5\n"s, utf16}) {
        const Owned table = read(save("a.csv", text));
        EXPECT_EQ(table.layout.shape, (Shape{2, 3})) << text;
        EXPECT_EQ(table.numbers(), (Numbers{0.5, 1.5, 2.5, 3.5, -4.5, 5.5})) << text;
    }
    EXPECT_EQ(read(save("a.txt", "9007199254740993\n2\n"), "long long").view().format(0), "9007199254740993");
    EXPECT_EQ(read(save("a.raw", "2 2\r\n1 2 3\r\n4"), "int").layout.shape, (Shape{2, 2}));
    EXPECT_EQ(read(save("a.bin", "\1\0\2\0"s), "short").numbers(), (Numbers{1, 2}));
}

TEST_F(DataFile, RefusesWhatItCouldMisread)
{
    const std::pair<const char *, const char *> cases[] = {
        {"1,2,3\n\n4,5\n", "line 3: this row has 2 values, but the first has 3"},
        {"NA,NA\n1,2\n", "line 1: `NA`"},
        {"1.500000000000000000e+00\n4.50", "line 2: the file seems cut off"},
        {"1.500000000000000000e+00 4.500000000000000000e+0", "line 1: the file seems cut off"},
        {"1,,3\n4,5,6\n", "line 1: a cell is empty"},
        {"1,x,3\n4,5,6\n", "line 1: `x` is not a number"},
        {"1,2\n#N/A,3\n", "line 2: `#N/A`"},
        {"1;2\n#WERT!;3\n4;5\n", "line 2: `#WERT!`"},
        {"1\n#ДЕЛ/0!\n3\n", "line 2: `#ДЕЛ/0!`"},
        {"#NV\n2\n3\n", "line 1: `#NV`"},
        {"1;2\n#####;3\n4;5\n", "line 2: `#####`"},
        {"1.O\n2.5\n3.5\n", "line 1: `1.O`"},
        {"1 234,5\n12 000,25\n", "line 1: `1 234,5` may be one number"},
        {"NA\n1\n2\n", "line 1: `NA`"},
        {"mass\nabout 0.5\n2\n", "line 2: `about 0.5`"},
        {"1\n\"\"\n2\n", "line 2: a cell is empty"},
        {"ann,1\nbob,2\n", "line 1: `ann`"},
        {"1,234\t2,000\n", "may mark decimals or thousands"},
        {"1.234;2,5\n", "use one decimal mark"},
        {"1.234,5;2\n3;4\n", "thousands separators"},
        {"1\t2.000\n3\t4\n", "line 1: the point in `2.000` may mark decimals or thousands"},
        {"a,b,c\n1,5,2,5,3,5\n", "line 2: this row has 6 values under 3 headings, so some commas may mark decimals"},
        {"a,b,c\n1.5,2.5,\n1,2,3\n", "line 2: the headings name 3 columns, but this row fills 2"},
        {"NA 2\n3 4\n", "line 1: `NA`"},
        {"oops 2.5\n3 4\n", "line 1: `oops`"},
        {"just words\n", "holds no numbers"},
    };
    for (const auto &[text, cause] : cases)
        EXPECT_TRUE(refuses(save("a.csv", text), cause)) << text;
    EXPECT_TRUE(refuses(save("a.csv", "1,2,3\n4,5,6\n"), "as [2][3], but the buffer takes 6 as [3][2]", "int", {3, 2}));
    EXPECT_TRUE(refuses(save("a.raw", "2 3\n1.5 2.5 3.5\n4.5"), "promise 6 values, but the file has 4"));
    std::string large;
    for (int row = 0; row < 30'000; ++row)
        large += row == 29'000 ? "1.5;?\r\n" : "1.5;2\r\n";
    EXPECT_TRUE(refuses(save("a.csv", large), "line 29001"));
}

TEST_F(DataFile, ADoubtIsNamedUnlessTheDeclaredSizeSettlesIt)
{
    const std::tuple<const char *, const char *, Numbers, Numbers> cases[] = {
        {"1,5\n2,25\n", "line 1: `1,5` may be one number", {1.5, 2.25}, {1, 5, 2, 25}},
        {"mass\n-1,5\n2,5\n", "line 2: `-1,5` may be one number", {-1.5, 2.5}, {-1, 5, 2, 5}},
        {"0,1\n1.5,2.5\n", "line 1: this row may be headings", {1.5, 2.5}, {0, 1, 1.5, 2.5}},
        {"0,1,2\n7,3,9\n", "line 1: this row may be headings", {7, 3, 9}, {0, 1, 2, 7, 3, 9}},
        {"2021;2022;2023\n7;3;9\n", "may be headings", {7, 3, 9}, {2021, 2022, 2023, 7, 3, 9}},
        {"Times\n128 256\n1.5 2.5\n", "line 2: this row may be headings", {1.5, 2.5}, {128, 256, 1.5, 2.5}},
        {"0\n1.5\n2.5\n", "may be headings", {1.5, 2.5}, {0, 1.5, 2.5}},
        {"2\n1.5\n2.5\n", "may be headings", {1.5, 2.5}, {2, 1.5, 2.5}},
        {"0,1.5\n1,2.5\n", "may be row numbers", {1.5, 2.5}, {0, 1.5, 1, 2.5}},
        {",a\n7,1.5\n3,2.5\n", "may be row numbers", {1.5, 2.5}, {7, 1.5, 3, 2.5}},
        {"a b\n1 5 6\n2 7 8\n", "may be row numbers", {5, 6, 7, 8}, {1, 5, 6, 2, 7, 8}},
    };
    for (const auto &[text, doubt, fewer, all] : cases) {
        const std::string file = save("a.csv", text);
        EXPECT_TRUE(refuses(file, doubt)) << text;
        EXPECT_EQ(read(file, "float", {fewer.size()}).numbers(), fewer) << text;
        EXPECT_EQ(read(file, "float", {all.size()}).numbers(), all) << text;
    }
}

TEST_F(DataFile, PlainTablesRaiseNoDoubt)
{
    for (const char *text : {"0,1,2\n3,4,5\n", "1,2,3\n0,1,4\n", "0\n0.25\n0.5\n0.75\n1\n1.25\n",
                             "x,y\n1,5\n2,5\n3,5\n", "1, 5\n2, 5\n3, 5\n", "t,x\n0,1.5\n1,2.5\n2,3.5\n",
                             "1 2.500\n2 3.100\n3 1.000\n", "0.0,1.0,2.0\n1.5,2.5,3.5\n"})
        EXPECT_EQ(read(save("a.csv", text)).layout.count(), 6) << text;
    EXPECT_EQ(read(save("a.csv", "0,1\n1,2\n"), "int").layout.shape, (Shape{2, 2}));
    EXPECT_EQ(read(save("a.csv", "0,1\n1,2\n"), "float2").numbers(), (Numbers{0, 1, 1, 2}));
}

TEST_F(DataFile, ReadsAndWritesImages)
{
    int argumentCount = 0;
    const QCoreApplication application(argumentCount, nullptr); // Windows's JPEG plugin is found beside the program.
    const Owned colour("uchar3", {5, 7}, {Fill::Kind::Iota});
    writeFile(path("a.png"), colour.view());
    EXPECT_EQ(suggestLayout(path("a.png")), colour.layout);
    EXPECT_EQ(read(path("a.png"), "float").numbers(), colour.numbers());
    EXPECT_EQ(read(path("a.png"), "uchar4").view().format(1), "{3, 4, 5, 255}");
    EXPECT_TRUE(refuses(path("a.png"), "in colour", "float", {5, 7}));
    for (const char *name : {"a.bmp", "a.ppm", "a.jpg", "b.png"}) {
        ASSERT_TRUE(
            QImage(QString::fromStdString(path("a.png"))).save(QString::fromStdString(path(name)), nullptr, 100));
        EXPECT_NEAR(read(path(name))[50], 50, name == "a.jpg"s ? 3 : 0);
        EXPECT_TRUE(refuses(save(name, bytesOf(name).substr(0, bytesOf(name).size() - 30)), "cannot read")) << name;
    }
    writeFile(path("g.png"), Owned("int", {1, 3}, {Fill::Kind::Iota}).view());
    EXPECT_EQ(read(path("g.png")).numbers(), (Numbers{0, 128, 255}));
    EXPECT_EQ(read(save("a.pgm", "P2\n# note\n2 1\n15\n3 15\n")).numbers(), (Numbers{3, 15}));
    EXPECT_EQ(read(save("b.pgm", "P5 1 1 1000\n\3\1")).numbers(), (Numbers{769}));
}

TEST_F(DataFile, ADamagedFileIsReadOrRefused)
{
    writeFile(path("a.npy"), Owned(particleType(), {2, 2}, {Fill::Kind::Iota}).view());
    const std::pair<const char *, std::string> samples[] = {
        {"a.npy", bytesOf("a.npy")},         {"a.csv", "x;y\n\"1,5\";2\r\n3;4e1\n"}, {"a.raw", "2 2\n1 2\n3 4\n"},
        {"b.csv", ",0,1\n0,1.5,2\n1,3,4\n"}, {"c.csv", "\"a\nb\"\n1,5\n2,5\n"},      {"a.ppm", "P6 2 1 255\nabcdef"}};
    std::mt19937 random(1);
    int refused = 0;
    for (int round = 0; round < 1800; ++round) {
        auto [name, bytes] = samples[round % 6];
        for (int edits = 1 + round % 5 / 2; edits > 0 && !bytes.empty(); --edits)
            bytes.replace(random() % bytes.size(), random() % 3, random() % 3,
                          "0199,;. \t\n\r\"#'()-e\xff"[random() % 20]);
        try {
            ASSERT_GT(read(save(name, bytes), round % 12 < 6 ? "float" : "int").layout.count(), 0);
        } catch (const Error &error) {
            ASSERT_NE(std::string(error.what()).find(name), std::string::npos);
            ++refused;
        }
    }
    EXPECT_GT(refused, 150);
}

} // namespace
} // namespace wg::buffer
