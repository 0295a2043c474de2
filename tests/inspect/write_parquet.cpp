// write_parquet FILE KEYS: Arrow writes the lines of standard input as the column `key`, with a
// filter for so many keys at 1%, in each of two row groups.
#include <iostream>

#include <arrow/io/file.h>
#include <parquet/column_writer.h>
#include <parquet/file_writer.h>

int main(int, char** arguments) try {
  std::vector<std::string> lines;
  for (std::string line; std::getline(std::cin, line);) lines.push_back(line);
  const std::vector<parquet::ByteArray> keys(lines.begin(), lines.end());

  using parquet::schema::GroupNode, parquet::schema::PrimitiveNode;
  constexpr auto kRequired = parquet::Repetition::REQUIRED;
  const auto schema = std::static_pointer_cast<GroupNode>(GroupNode::Make(
      "schema", kRequired, {PrimitiveNode::Make("key", kRequired, parquet::Type::BYTE_ARRAY)}));
  parquet::WriterProperties::Builder properties;
  properties.enable_bloom_filter("key", {.ndv = std::stoi(arguments[2]), .fpp = 0.01});
  const auto file = parquet::ParquetFileWriter::Open(
      arrow::io::FileOutputStream::Open(arguments[1]).ValueOrDie(), schema, properties.build());
  for (int group = 0; group < 2; ++group) {
    auto* column = static_cast<parquet::ByteArrayWriter*>(file->AppendRowGroup()->NextColumn());
    column->WriteBatch(static_cast<int64_t>(keys.size()), nullptr, nullptr, keys.data());
  }
  file->Close();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
