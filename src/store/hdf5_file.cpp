#include "store/hdf5_file.hpp"

#include "core/errors.hpp"
#include "core/text.hpp"
#include "parallel/raw_handle.hpp"
#include "store/hdf5_handle.hpp"

namespace gramtile {
namespace {

using Extent = std::vector<hsize_t>;

Hdf5Handle hdf5_type(Element type) {
  switch (type) {
    case Element::float64:
      return Hdf5Handle(H5Tcopy(H5T_NATIVE_DOUBLE));
    case Element::float32:
      return Hdf5Handle(H5Tcopy(H5T_NATIVE_FLOAT));
    case Element::int64:
      return Hdf5Handle(H5Tcopy(H5T_NATIVE_INT64));
    case Element::uint8:
      return Hdf5Handle(H5Tcopy(H5T_NATIVE_UINT8));
    case Element::text:
      break;
  }
  Hdf5Handle text(H5Tcopy(H5T_C_S1));
  H5Tset_size(text, H5T_VARIABLE);
  H5Tset_cset(text, H5T_CSET_UTF8);
  return text;
}

Hdf5Handle file_access() {
  silence_hdf5();
  Hdf5Handle access(H5Pcreate(H5P_FILE_ACCESS));
  // Outputs have a lock of our own, and HDF5's fails on many parallel file systems.
  H5Pset_file_locking(access, false, true);
  return access;
}

Extent extent_of(hid_t space) {
  Extent extent(std::max(H5Sget_simple_extent_ndims(space), 0));
  H5Sget_simple_extent_dims(space, extent.data(), nullptr);
  return extent;
}

/// Whole rows of an array, and the same shape in memory.
struct RowSelection {
  RowSelection(hid_t array, Range rows) : file(H5Dget_space(array)), memory(H5Screate(H5S_SIMPLE)) {
    Extent count = extent_of(file);
    Extent start(count.size());
    start.at(0) = rows.begin;
    count.at(0) = rows.size();
    H5Sselect_hyperslab(file, H5S_SELECT_SET, start.data(), nullptr, count.data(), nullptr);
    H5Sset_extent_simple(memory, static_cast<int>(count.size()), count.data(), nullptr);
  }

  Hdf5Handle file;
  Hdf5Handle memory;
};

std::string take_text(char* text) {
  std::string taken = text == nullptr ? "" : text;
  H5free_memory(text);
  return taken;
}

}  // namespace

template <class Result>
Result Hdf5File::check(Result result, const std::string& object) const {
  if (result >= 0) return result;
  const std::string place = object.empty() ? path_.string() : object + " in " + path_.string();
  if (reading_) refuse("cannot read {}: {}", place, hdf5_error_reason());
  fail("cannot write {}: {}", place, hdf5_error_reason());
}

Hdf5Handle Hdf5File::own(hid_t id, const std::string& object) const {
  return Hdf5Handle(check(id, object));
}

Hdf5File::Hdf5File(Path path, Mode mode) : path_(std::move(path)), reading_(mode == Mode::read) {
  const Hdf5Handle access = file_access();
  if (!reading_) {
    // With these buffers, a write could fail later, where nothing looks: as an array is closed.
    H5Pset_sieve_buf_size(access, 0);
    H5Pset_cache(access, 0, 0, 0, 0);
  }
  id_ = check(mode == Mode::create
                  ? H5Fcreate(path_.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access)
                  : H5Fopen(path_.c_str(), reading_ ? H5F_ACC_RDONLY : H5F_ACC_RDWR, access),
              "");
}

Hdf5File::Hdf5File(Path path, const Communicator& comm) : path_(std::move(path)), shared_(true) {
  const Hdf5Handle access = file_access();
  H5Pset_fapl_mpio(access, raw_handle(comm), MPI_INFO_NULL);
  // ROMIO takes whatever precedes a colon for the name of a file system.
  const std::string prefix = path_.string().find(':') == std::string::npos ? "" : "ufs:";
  const hid_t id = H5Fopen((prefix + path_.string()).c_str(), H5F_ACC_RDWR, access);
  comm.together([&] { id_ = check(id, ""); });
}

Hdf5File::Hdf5File(Path name, std::string image) : path_(std::move(name)), reading_(true) {
  const Hdf5Handle access = file_access();
  H5Pset_fapl_core(access, image.size(), false);
  H5Pset_file_image(access, image.data(), image.size());
  // HDF5 wants a name that no file has.
  id_ = check(H5Fopen((path_ / "unpacked").c_str(), H5F_ACC_RDONLY, access), "");
}

Hdf5File::~Hdf5File() {
  if (id_ < 0 || shared_) return;
  if (reading_) {
    H5Fclose(id_);
  } else {
    discard_hdf5_file(id_);
  }
}

void Hdf5File::skip_cleanup_at_exit() {
  H5dont_atexit();
  H5open();  // started after MPI, it would clean up in MPI_Finalize instead
}

bool Hdf5File::is_hdf5(const Path& path) {
  silence_hdf5();
  std::error_code ignored;
  return is_regular_file(path, ignored) && H5Fis_hdf5(path.c_str()) > 0;
}

void Hdf5File::close() {
  if (!shared_ && !reading_) {
    // HDF5 does not recover from running out of space as it closes, so find out first.
    hsize_t bytes = 0;
    check(H5Fget_filesize(id_, &bytes), "");
    File(path_, File::Mode::write).reserve(narrow<Index>(bytes));
  }
  check(H5Fclose(std::exchange(id_, H5I_INVALID_HID)), "");
}

void Hdf5File::write_attribute(const std::string& object, const std::string& name, Element type,
                               const void* value) {
  if (has_attribute(object, name)) {
    check(H5Adelete_by_name(id_, object.c_str(), name.c_str(), H5P_DEFAULT), name);
  }
  const Hdf5Handle scalar(H5Screate(H5S_SCALAR));
  const Hdf5Handle owner = own(H5Oopen(id_, object.c_str(), H5P_DEFAULT), object);
  const Hdf5Handle attribute =
      own(H5Acreate2(owner, name.c_str(), hdf5_type(type), scalar, H5P_DEFAULT, H5P_DEFAULT), name);
  check(H5Awrite(attribute, hdf5_type(type), value), name);
}

void Hdf5File::set_attribute(const std::string& object, const std::string& name,
                             const std::string& value) {
  const char* const text = value.c_str();
  write_attribute(object, name, Element::text, &text);
  if (checksums_ != nullptr) checksums_->set_attribute(object, name, std::array{value});
}

void Hdf5File::set_attribute(const std::string& object, const std::string& name, Index value) {
  write_attribute(object, name, Element::int64, &value);
  if (checksums_ != nullptr) checksums_->set_attribute(object, name, std::array{value});
}

void Hdf5File::create_array(const std::string& name, const Axes& axes, Element type, bool grows) {
  Extent extent;
  std::vector<std::string> axis_names;
  for (const Axis& axis : axes) {
    extent.push_back(axis.size);
    axis_names.push_back(axis.name);
  }
  const auto rank = static_cast<int>(axes.size());
  Extent largest = extent;
  const Hdf5Handle creation(H5Pcreate(H5P_DATASET_CREATE));
  H5Pset_obj_track_times(creation, false);
  if (grows) {
    constexpr hsize_t kChunkElements = 4096;
    Extent chunk = extent;
    chunk[0] = std::max<hsize_t>(1, kChunkElements / (rank > 1 ? extent[1] : 1));
    H5Pset_chunk(creation, rank, chunk.data());
    extent[0] = 0;
    largest[0] = H5S_UNLIMITED;
  } else if (type != Element::text) {
    H5Pset_alloc_time(creation, H5D_ALLOC_TIME_EARLY);
    H5Pset_fill_time(creation, H5D_FILL_TIME_NEVER);
  }
  const Hdf5Handle links(H5Pcreate(H5P_LINK_CREATE));
  H5Pset_create_intermediate_group(links, 1);
  const Hdf5Handle space(H5Screate_simple(rank, extent.data(), largest.data()));
  const Hdf5Handle array = own(
      H5Dcreate2(id_, name.c_str(), hdf5_type(type), space, links, creation, H5P_DEFAULT), name);
  const std::string dimensions = join(axis_names, ",");
  const char* const text = dimensions.c_str();
  write_attribute(name, "dimensions", Element::text, &text);
  if (checksums_ != nullptr) checksums_->sum_of(name, type);
}

void Hdf5File::declare(const std::string& name, const Axes& axes, Element type) {
  create_array(name, axes, type, false);
}

void Hdf5File::write_rows(const std::string& name, Index first_row, const Elements& values) {
  if (values.count == 0) return;
  if (checksums_ != nullptr) checksums_->add(name, first_row * row_size(name), values);
  std::vector<const char*> texts;
  if (values.type == Element::text) {
    for (const auto& text : std::span(static_cast<const std::string*>(values.data), values.count)) {
      texts.push_back(text.c_str());
    }
  }
  const Hdf5Handle array = open_array(name);
  const RowSelection rows(array, {first_row, first_row + values.count / row_size(name)});
  check(H5Dwrite(array, hdf5_type(values.type), rows.memory, rows.file, H5P_DEFAULT,
                 texts.empty() ? values.data : texts.data()),
        name);
}

void Hdf5File::write(const std::string& name, const Axes& axes, const Elements& values) {
  declare(name, axes, values.type);
  write_rows(name, 0, values);
}

void Hdf5File::append(const std::string& name, const Axes& axes, const Elements& values) {
  if (!has(name)) create_array(name, axes, values.type, true);
  const std::vector<Index> before = shape(name);
  Extent after(before.begin(), before.end());
  after[0] += axes[0].size;
  check(H5Dset_extent(open_array(name), after.data()), name);
  write_rows(name, before[0], values);
}

bool Hdf5File::has(const std::string& name) const {
  return H5Lexists(id_, name.c_str(), H5P_DEFAULT) > 0;
}

bool Hdf5File::has_attribute(const std::string& object, const std::string& name) const {
  return H5Aexists_by_name(id_, object.c_str(), name.c_str(), H5P_DEFAULT) > 0;
}

Hdf5Handle Hdf5File::open_array(const std::string& name) const {
  return own(H5Dopen2(id_, name.c_str(), H5P_DEFAULT), name);
}

Hdf5Handle Hdf5File::open_attribute(const std::string& object, const std::string& name) const {
  Hdf5Handle attribute =
      own(H5Aopen_by_name(id_, object.c_str(), name.c_str(), H5P_DEFAULT, H5P_DEFAULT), name);
  if (H5Sget_simple_extent_npoints(Hdf5Handle(H5Aget_space(attribute))) != 1) {
    refuse("the attribute {} in {} is not a single value", name, path_.string());
  }
  return attribute;
}

std::string Hdf5File::text_attribute(const std::string& object, const std::string& name) const {
  char* text = nullptr;
  check(H5Aread(open_attribute(object, name), hdf5_type(Element::text), &text), name);
  return take_text(text);
}

Index Hdf5File::integer_attribute(const std::string& object, const std::string& name) const {
  Index value = 0;
  check(H5Aread(open_attribute(object, name), H5T_NATIVE_INT64, &value), name);
  return value;
}

std::vector<std::string> Hdf5File::arrays() const {
  std::vector<std::string> names;
  const auto keep_array = [](hid_t root, const char* name, const H5L_info_t* link,
                             void* kept) -> herr_t {
    if (link->type == H5L_TYPE_HARD &&
        H5Iget_type(Hdf5Handle(H5Oopen(root, name, H5P_DEFAULT))) == H5I_DATASET) {
      static_cast<std::vector<std::string>*>(kept)->push_back(std::string("/") + name);
    }
    return 0;
  };
  check(H5Lvisit(id_, H5_INDEX_NAME, H5_ITER_INC, keep_array, &names), "");
  return names;
}

std::vector<Index> Hdf5File::shape(const std::string& name) const {
  const Extent extent = extent_of(own(H5Dget_space(open_array(name)), name));
  return {extent.begin(), extent.end()};
}

std::vector<Index> Hdf5File::shape(const std::string& name, Index axes) const {
  std::vector<Index> sizes = shape(name);
  if (std::ssize(sizes) != axes) {
    refuse("{} in {} has {}, not {}", name, path_.string(),
           counted(std::ssize(sizes), "axis", "axes"), axes);
  }
  return sizes;
}

bool Hdf5File::is_text(const std::string& name) const {
  return H5Tget_class(Hdf5Handle(H5Dget_type(open_array(name)))) == H5T_STRING;
}

Index Hdf5File::used_bytes() const {
  haddr_t end = 0;
  check(H5Fget_eoa(id_, &end), "");
  return narrow<Index>(end);
}

Index Hdf5File::byte_offset(const std::string& name) const {
  return static_cast<Index>(H5Dget_offset(open_array(name)));
}

Index Hdf5File::row_size(const std::string& name) const {
  const std::vector<Index> sizes = shape(name);
  Index size = 1;
  for (std::size_t axis = 1; axis < sizes.size(); ++axis) {
    if (!__builtin_mul_overflow(size, sizes[axis], &size)) continue;
    refuse("the rows of {} in {} are too long to hold", name, path_.string());
  }
  return size;
}

Range Hdf5File::rows_to_read(const std::string& name, std::optional<Range> rows) const {
  const std::vector<Index> sizes = shape(name);
  if (!sizes.empty()) {
    const Range wanted = rows.value_or(Range{0, sizes[0]});
    if (0 <= wanted.begin && wanted.begin <= wanted.end && wanted.end <= sizes[0]) return wanted;
  }
  refuse("{} is damaged: {} lacks rows that it should have", path_.string(), name);
}

void Hdf5File::read_numbers(const std::string& name, Range rows, Element type, void* values) const {
  read_rows(name, rows, hdf5_type(type), values);
}

void Hdf5File::read_rows(const std::string& name, Range rows, hid_t type, void* values) const {
  if (rows.empty() || row_size(name) == 0) return;
  const Hdf5Handle array = open_array(name);
  const RowSelection selection(array, rows);
  check(H5Dread(array, type, selection.memory, selection.file, H5P_DEFAULT, values), name);
}

std::vector<std::string> Hdf5File::read_text(const std::string& name,
                                             std::optional<Range> rows) const {
  const Range wanted = rows_to_read(name, rows);
  if (!is_text(name)) refuse("{} in {} is not text", name, path_.string());
  std::vector<std::string> strings(wanted.size() * row_size(name));
  const Hdf5Handle type(H5Dget_type(open_array(name)));
  if (H5Tis_variable_str(type) > 0) {
    std::vector<char*> texts(strings.size());
    read_rows(name, wanted, type, texts.data());
    std::ranges::transform(texts, strings.begin(), take_text);
    return strings;
  }
  const std::size_t width = H5Tget_size(type);
  std::string padded(strings.size() * width, '\0');
  read_rows(name, wanted, type, padded.data());
  for (std::size_t i = 0; i < strings.size(); ++i) {
    strings[i] = padded.substr(i * width, width);
    strings[i].erase(strings[i].find_last_not_of(std::string_view(" \0", 2)) + 1);
  }
  return strings;
}

}  // namespace gramtile
