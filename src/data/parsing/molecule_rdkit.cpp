#include <GraphMol/FileParsers/FileParsers.h>
#include <GraphMol/MolOps.h>
#include <GraphMol/RWMol.h>
#include <GraphMol/SmilesParse/SmilesParse.h>

#include "core/text.hpp"
#include "data/parsing/molecule.hpp"

namespace gramtile {
namespace {

using Molecule = std::unique_ptr<RDKit::RWMol>;

/// Unsanitised: RDKit's own clean-up also works out stereochemistry, which takes time and is
/// unused.
Molecule parse_smiles(std::string_view smiles) {
  // What follows is CXSMILES, which adds nothing to the graph.
  if (smiles.ends_with('|')) smiles = smiles.substr(0, smiles.find(" |"));
  // RDKit would stop at a blank or at a byte that is not ASCII, and return the part before it.
  if (smiles.empty() ||
      std::ranges::any_of(smiles, [](unsigned char c) { return c <= ' ' || c > '~'; }))
    return nullptr;
  RDKit::SmilesParserParams settings;
  settings.sanitize = false;
  settings.removeHs = false;
  settings.allowCXSMILES = false;
  settings.parseName = false;
  return Molecule(RDKit::SmilesToMol(std::string(smiles), settings));
}

Label full_label(const RDKit::RWMol& molecule, const RDKit::Atom& atom) {
  const std::array<Label, kAtomProperties.size()> properties{
      atom.getAtomicNum(), atom.getFormalCharge(), atom.getTotalNumHs(),
      atom.getIsAromatic() ? 1 : 0,
      molecule.getRingInfo()->numAtomRings(atom.getIdx()) > 0 ? 1 : 0};
  Label label = 0;
  for (std::size_t i = 0; i < properties.size(); ++i) label |= (properties[i] & 0xFF) << 8 * i;
  return label;
}

void add_graph(RDKit::RWMol& molecule, Label mask, ParsedRecord& parsed) {
  RDKit::MolOps::sanitizeMol(molecule);
  if (molecule.getNumHeavyAtoms() < molecule.getNumAtoms()) RDKit::MolOps::removeAllHs(molecule);
  for (const RDKit::Atom* atom : molecule.atoms())
    parsed.vertex_labels.push_back(full_label(molecule, *atom) & mask);
  for (const RDKit::Bond* bond : molecule.bonds()) {
    parsed.edges.push_back({narrow<Vertex>(bond->getBeginAtomIdx()),
                            narrow<Vertex>(bond->getEndAtomIdx()), bond->getBondType()});
  }
}

/// RDKit makes room for as many atoms as a V3000 block claims, before it reads any.
void require_honest_counts(std::string_view block) {
  constexpr std::string_view kCounts = "V30 COUNTS";
  const std::size_t start = block.find(kCounts);
  if (start == std::string_view::npos) return;
  const std::string_view line = block.substr(start + kCounts.size());
  for (const std::string_view word : split(line.substr(0, line.find('\n')), ' ')) {
    if (std::abs(parse_number(word).value_or(0)) > static_cast<double>(block.size())) {
      throw InvalidSample("its COUNTS line claims {} items, more than the record holds", word);
    }
  }
}

std::string first_line_of(const std::exception& error) {
  const std::string_view message = trim(error.what());
  return std::string(message.substr(0, message.find('\n')));
}

}  // namespace

void MoleculeReader::read_smiles(std::string_view smiles, ParsedRecord& parsed) const {
  if (smiles.empty()) throw InvalidSample("the SMILES is empty");
  try {
    if (const Molecule molecule = parse_smiles(smiles)) return add_graph(*molecule, mask_, parsed);
  } catch (const std::exception& error) {
    throw InvalidSample("{} is not a valid molecule: {}", quote(smiles), first_line_of(error));
  }
  throw InvalidSample("{} is not valid SMILES", quote(smiles));
}

void MoleculeReader::read_mol_block(std::string_view block, ParsedRecord& parsed) const {
  require_honest_counts(block);
  try {
    const Molecule molecule(RDKit::MolBlockToMol(std::string(block), false, false));
    if (molecule && molecule->getNumAtoms() > 0) return add_graph(*molecule, mask_, parsed);
  } catch (const std::exception& error) {
    throw InvalidSample("this is not a valid molecule: {}", first_line_of(error));
  }
  throw InvalidSample("this record has no atoms");
}

Index smiles_atoms(std::string_view text) {
  if (!is_smiles_like(text)) return 0;
  try {
    const Molecule molecule = parse_smiles(text);
    if (!molecule) return 0;
    RDKit::MolOps::sanitizeMol(*molecule);
    return molecule->getNumAtoms();
  } catch (const std::exception&) {
    return 0;
  }
}

}  // namespace gramtile
