#pragma once

#include <hdf5.h>

#include <string>
#include <utility>

namespace gramtile {

/// Owns an HDF5 identifier of any kind.
class Hdf5Handle {
 public:
  explicit Hdf5Handle(hid_t id) : id_(id) {}
  ~Hdf5Handle() {
    if (id_ >= 0) H5Idec_ref(id_);
  }
  Hdf5Handle(Hdf5Handle&& other) noexcept : id_(std::exchange(other.id_, H5I_INVALID_HID)) {}
  Hdf5Handle& operator=(Hdf5Handle&&) = delete;

  operator hid_t() const { return id_; }  // NOLINT(google-explicit-constructor)

 private:
  hid_t id_;
};

/// Stops HDF5 from printing its error stack. Call before anything else of HDF5.
void silence_hdf5();

/// Closes a file that one process was writing, and lets nothing more reach the disk.
void discard_hdf5_file(hid_t file);

/// The root cause of the last HDF5 error, in a few words.
std::string hdf5_error_reason();

}  // namespace gramtile
