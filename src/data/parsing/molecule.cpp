// What molecules need besides RDKit.
#include "data/parsing/molecule.hpp"

#include "core/errors.hpp"
#include "core/text.hpp"

namespace gramtile {

MoleculeReader::MoleculeReader(std::span<const std::string> atom_labels) {
  for (const std::string& name : atom_labels) {
    const auto* const found = std::ranges::find(kAtomProperties, lower_case(name));
    if (found == kAtomProperties.end()) {
      refuse("--atom-labels takes element, charge, hydrogens, aromatic and ring, not {}",
             quote(name));
    }
    mask_ |= Label{0xFF} << 8 * (found - kAtomProperties.begin());
  }
}

bool is_smiles_like(std::string_view text) {
  constexpr std::string_view kAtoms = "BCNOPSFIbcnops*";
  constexpr std::string_view kOthers = "0123456789()=#$:/\\.%-+@<>";
  text = text.substr(0, text.find(" |"));
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '[') {
      i = std::min(text.find(']', i), text.size());
    } else if (text.substr(i, 2) == "Cl" || text.substr(i, 2) == "Br") {
      ++i;
    } else if (kAtoms.find(text[i]) == std::string_view::npos &&
               (i == 0 || kOthers.find(text[i]) == std::string_view::npos)) {
      return false;
    }
  }
  return !text.empty();
}

#ifndef GRAMTILE_WITH_RDKIT

void MoleculeReader::read_smiles(std::string_view /*smiles*/, ParsedRecord& /*parsed*/) const {
  refuse(
      "this is a molecule, and this build has no RDKit to read it; install librdkit-dev and build "
      "with -DGRAMTILE_WITH_RDKIT=ON, or `convert` the file with a build that has it");
}

void MoleculeReader::read_mol_block(std::string_view block, ParsedRecord& parsed) const {
  read_smiles(block, parsed);
}

// Near enough to find a SMILES column, and so to give the message above.
Index smiles_atoms(std::string_view text) { return is_smiles_like(text) ? std::ssize(text) : 0; }

#endif

}  // namespace gramtile
