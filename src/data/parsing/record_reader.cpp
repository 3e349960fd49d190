#include "core/errors.hpp"
#include "core/text.hpp"
#include "core/threads.hpp"
#include "data/parsing/record_format.hpp"
#include "parallel/fetch.hpp"

namespace gramtile {
namespace {

/// Some consecutive records.
struct RecordBatch {
  Texts texts;
  Buffer<Index> lines;
  Buffer<Index> files;
};

/// The columns that a name of `--vector-columns` stands for: itself, or a range `first:last`.
std::vector<Index> vector_positions(const Schema& schema, const std::string& name) {
  constexpr std::string_view kFlag = "--vector-columns";
  const std::size_t colon = name.find(':');
  std::vector<Index> itself = schema.find(name, kFlag, colon != std::string::npos);
  if (!itself.empty()) return itself;
  const Index first = schema.find(name.substr(0, colon), kFlag)[0];
  const Index last = schema.find(name.substr(colon + 1), kFlag)[0];
  if (last < first)
    refuse("the range {} runs backwards; {} has {}", quote(name), schema.name,
           schema.column_list());
  return indices({first, last + 1});
}

class RecordReader final : public Reader {
 public:
  RecordReader(Input input, const ReadRequest& request, std::unique_ptr<RecordFormat> format)
      : input_(std::move(input)), format_(std::move(format)) {
    Schema& schema = schema_to_fill() = start_schema(input_, request);
    if (const InputFile& file = input_.files[0];
        !input_.container && file.plain_name() == lower_case(file.name())) {
      plain_bytes_ = static_cast<double>(file_size(file.path));
    }
    format_->survey(request, schema);
    for (const Column& column : schema.columns) lower_names_.push_back(lower_case(column.name));
    choose_vector(request, schema);
    if (const auto& name = schema.settings.string_column) {
      string_position_ = schema.find(*name, "--string-column")[0];
      schema.contents.strings = true;
      schema.notes.push_back("strings from " + quote(*name));
    }
    if (schema.usual_targets.empty()) guess_target(request, schema);
  }

  std::optional<Dataset> next(Job& job, std::span<const WantedColumn> wanted, Index most) override {
    const Communicator& comm = job.comm();
    RecordBatch batch;
    comm.on_root([&] { batch = cut_records(std::min(most, batch_size(comm))); });
    const Partition held = Partition::as_held(comm, batch.texts.size());
    if (held.size() == 0) return std::nullopt;

    Dataset data{.columns = empty_columns(wanted)};
    const Partition& partition = data.samples.partition = Partition::even(comm, held.size());
    const Fetch fetch(comm, held, indices(partition.mine()));
    batch = {fetch.ragged(batch.texts), fetch.fixed(batch.lines), fetch.fixed(batch.files)};

    const Range mine{0, batch.texts.size()};
    std::vector<Dataset> pieces(Index{4} * thread_count(), data);
    comm.together([&] {
      parallel_for(std::ssize(pieces), [&](Index piece, int /*thread*/) {
        for (const Index i : indices(mine.piece(piece, std::ssize(pieces))))
          add_record(batch, i, wanted, pieces[piece]);
      });
    });
    for (const Dataset& piece : pieces) data.append(piece);
    return data;
  }

  [[nodiscard]] double fraction_read() const override {
    return plain_bytes_ > 0 ? bytes_cut_ / plain_bytes_ : 0;
  }

 private:
  void choose_vector(const ReadRequest& request, Schema& schema) {
    std::vector<std::string> names;
    for (const std::string& name : schema.settings.vector_columns) {
      for (const Index position : vector_positions(schema, name)) {
        vector_positions_.push_back(position);
        names.push_back(schema.columns[position].name);
      }
    }
    if (names.empty()) return;
    for (const std::string& target : request.options.targets) {
      if (std::ranges::count(names, lower_case(target), lower_case) == 0) continue;
      refuse(
          "the target {} is also in the vector, which would give the answer away; leave it out of "
          "--vector-columns",
          quote(target));
    }
    schema.contents.vectors = true;
    schema.contents.dimension = std::ssize(names);
    schema.notes.push_back("vectors from " + abridged(names, 12));
    schema.settings.vector_columns = std::move(names);
  }

  /// The only column that nothing else uses, if the samples are more than a vector.
  static void guess_target(const ReadRequest& request, Schema& schema) {
    if (!schema.contents.graphs && !schema.contents.strings) return;
    std::set<std::string> used{std::string(kTitleField)};
    for (const std::string& name :
         ReadRequest{{.reader = schema.settings}, request.kept}.named_columns()) {
      used.insert(lower_case(name));
    }
    std::vector<std::string> others;
    for (const Column& column : schema.columns) {
      if (!used.contains(lower_case(column.name))) others.push_back(column.name);
    }
    if (others.size() != 1) return;
    schema.usual_targets = others;
    schema.guessed_target = true;
  }

  RecordBatch cut_records(Index most) {
    constexpr Index kMostBytes = Index{32} << 20;
    if (!stream_) stream_ = format_->records();
    RecordBatch batch;
    Record record;
    while (batch.texts.size() < most && std::ssize(batch.texts.values) < kMostBytes &&
           stream_(record)) {
      bytes_cut_ += static_cast<double>(record.text.size() + 1);
      batch.texts.add_row(record.text);
      batch.lines.push_back(record.line);
      batch.files.push_back(record.file);
    }
    return batch;
  }

  /// Empty if the record lacks it.
  [[nodiscard]] const std::string& cell(const ParsedRecord& parsed, Index position) const {
    static const std::string absent;
    if (!parsed.names.empty()) {
      position = std::ranges::find(parsed.names, lower_names_[position], lower_case) -
                 parsed.names.begin();
    }
    return position < std::ssize(parsed.cells) ? parsed.cells[position] : absent;
  }

  void read_vector(ParsedRecord& parsed) const {
    for (Index k = 0; k < std::ssize(vector_positions_); ++k) {
      const std::string& text = cell(parsed, vector_positions_[k]);
      const std::optional<double> value = parse_number(format_->respell_number(text));
      if (!value) {
        throw InvalidSample("the vector's column {} is {}, not a number",
                            quote(schema().columns[vector_positions_[k]].name),
                            text.empty() ? "empty" : quote(text));
      }
      if (*value != 0) parsed.vector.push_back({k, *value});
    }
  }

  /// Fills `cells` with the wanted ones as far as it can, and throws if the sample is invalid.
  void parse_sample(std::string_view text, std::span<const WantedColumn> wanted,
                    ParsedRecord& parsed, std::vector<std::string>& cells,
                    LabelTable& labels) const {
    format_->parse(text, parsed, labels);
    const Index width = schema().contents.attribute_count;
    if (std::ssize(parsed.attributes) != width * std::ssize(parsed.vertex_labels)) {
      throw InvalidSample("its vertices do not have {} each, as those of the first graph do",
                          counted(width, "attribute"));
    }
    read_vector(parsed);
    for (const auto& [position, use] : wanted) {
      std::string& copy = cells.emplace_back(cell(parsed, position));
      try {
        if (use != ColumnUse::text) copy = format_->respell_number(copy);
      } catch (const InvalidSample&) {
        if (use == ColumnUse::number) throw;
      }
    }
  }

  void add_record(const RecordBatch& batch, Index i, std::span<const WantedColumn> wanted,
                  Dataset& data) const {
    const auto place = [&] {
      return fmt::format("{}, line {}", input_.files[batch.files[i]].name(), batch.lines[i]);
    };
    ParsedRecord parsed;
    std::vector<std::string> cells;
    std::string problem;
    try {
      parse_sample(text_at(batch.texts, i), wanted, parsed, cells, data.labels);
    } catch (const InvalidSample& invalid) {
      problem = place() + ": " + invalid.what();
      cells.clear();
      for (const auto& [position, use] : wanted)
        cells.push_back(use == ColumnUse::text ? cell(parsed, position) : "");
      parsed = {};
    } catch (const Error& error) {
      refuse("{}: {}", place(), error.what());
    }
    Samples& samples = data.samples;
    samples.graphs.labels.add_row(parsed.vertex_labels);
    add_simple_edges(parsed.edges, data.labels, samples.graphs.edges, data.cleanup);
    samples.graphs.attributes.add_row(parsed.attributes);
    samples.vectors.add_row(parsed.vector);
    samples.strings.add_row(string_position_ ? cell(parsed, *string_position_) : std::string());
    data.problems.add_row(problem);
    data.lines.push_back(input_.files.size() == 1 ? batch.lines[i] : 0);
    for (std::size_t j = 0; j < cells.size(); ++j) data.columns[j].cells.add_row(cells[j]);
  }

  Input input_;
  std::unique_ptr<RecordFormat> format_;
  RecordStream stream_;  ///< On rank 0.
  double bytes_cut_ = 0;
  double plain_bytes_ = 0;  ///< The size of the input, if it is one file that is not packed.
  std::vector<std::string> lower_names_;
  std::vector<Index> vector_positions_;
  std::optional<Index> string_position_;
};

}  // namespace

std::unique_ptr<Reader> open_records(Job& job, const Input& input, const ReadRequest& request,
                                     const std::function<std::unique_ptr<RecordFormat>()>& make) {
  std::unique_ptr<Reader> reader;
  job.comm().together([&] { reader = std::make_unique<RecordReader>(input, request, make()); });
  return reader;
}

}  // namespace gramtile
