#include "store/hdf5_handle.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <string_view>

namespace gramtile {

void silence_hdf5() { H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr); }

void discard_hdf5_file(hid_t file) {
  // A close that fails, as on a full disk, leaves HDF5 in a state that crashes it when the program
  // ends. So its last writes go to memory instead.
  void* descriptor = nullptr;
  const int sink = memfd_create("discarded", MFD_CLOEXEC);
  if (sink < 0) return;
  if (H5Fget_vfd_handle(file, H5P_DEFAULT, &descriptor) >= 0)
    dup2(sink, *static_cast<int*>(descriptor));
  close(sink);
  H5Fclose(file);
}

std::string hdf5_error_reason() {
  std::string reason;
  const auto keep_innermost = [](unsigned depth, const H5E_error2_t* error, void* text) -> herr_t {
    if (depth == 0 && error->desc != nullptr) *static_cast<std::string*>(text) = error->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_innermost, &reason);

  // A failed system call comes with a dump of its arguments around the part that helps.
  constexpr std::string_view kSystemMessage = "error message = '";
  if (const std::size_t start = reason.find(kSystemMessage); start != std::string::npos) {
    reason.erase(0, start + kSystemMessage.size());
    return reason.substr(0, reason.find('\''));
  }
  return reason.empty() ? "unknown HDF5 error" : reason.substr(0, reason.find('\n'));
}

}  // namespace gramtile
