#include "dist/team.hpp"

#include "core/recorder.hpp"

namespace knd::detail::mpi {
namespace {

bool is_finalized() {
  int flag = 0;
  MPI_Finalized(&flag);
  return flag != 0;
}

// An error travels as a byte for its type, and then its message.
template <class... Error>
struct error_types {
  static std::string encode(const error& thrown) {
    char type = 0;
    for (const bool matches : {dynamic_cast<const Error*>(&thrown) != nullptr...}) {
      if (matches) break;
      ++type;
    }
    return type + std::string(thrown.what());
  }

  [[noreturn]] static void raise(const std::string& encoded) {
    char type = 0;
    ((encoded[0] == type++ ? throw Error(encoded.substr(1)) : void()), ...);
    throw error(encoded.substr(1));
  }
};

using errors =
    error_types<shape_error, index_error, value_error, usage_error, memory_error, io_error>;

std::string failure_of(const char* operation, const std::function<void()>& work) {
  const auto named = [&](const char* cause) {
    return "knd::" + std::string(operation) + ": " + cause;
  };
  try {
    work();
    return {};
  } catch (const error& thrown) {
    return errors::encode(thrown);
  } catch (const std::bad_alloc&) {
    return errors::encode(memory_error(named("the host is out of memory")));
  } catch (const std::exception& thrown) {
    return errors::encode(error(named(thrown.what())));
  }
}

int forget_team(MPI_Comm /*comm*/, int /*key*/, void* kept, void* /*extra*/) {
  delete static_cast<team_pointer*>(kept);
  return MPI_SUCCESS;
}

}  // namespace

void require_mpi(const char* operation) {
  int started = 0;
  MPI_Initialized(&started);
  if (started == 0) fail<usage_error>(operation, "called before MPI_Init");
  if (is_finalized()) fail<usage_error>(operation, "called after MPI_Finalize");
  refuse_in_recording(operation, "work across ranks");
}

// The user's communicator keeps its one duplicate as an attribute, since MPI has few to give.
team_pointer team_of(MPI_Comm comm, const char* operation) {
  require_mpi(operation);
  if (comm == MPI_COMM_NULL) fail<value_error>(operation, "the communicator is MPI_COMM_NULL");
  int flag = 0;
  MPI_Comm_test_inter(comm, &flag);
  if (flag != 0) fail<value_error>(operation, "an intercommunicator cannot hold an array");

  static const int key = [] {
    int created = 0;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, forget_team, &created, nullptr);
    return created;
  }();
  team_pointer* kept = nullptr;
  MPI_Comm_get_attr(comm, key, static_cast<void*>(&kept), &flag);
  if (flag == 0) {
    kept = new team_pointer(make_heap_shared<team>(comm));
    MPI_Comm_set_attr(comm, key, kept);
  }
  return *kept;
}

team::team(MPI_Comm of_user) {
  if (MPI_Comm_dup(of_user, &comm) != MPI_SUCCESS) {
    fail<error>("dist", "MPI cannot duplicate the communicator");
  }
  // Ranks that cannot reach each other cannot agree on an exception.
  MPI_Comm_set_errhandler(comm, MPI_ERRORS_ARE_FATAL);
  MPI_Comm_rank(comm, &rank);
  MPI_Comm_size(comm, &size);
}

team::~team() {
  if (!is_finalized()) MPI_Comm_free(&comm);
}

void together(const team& ranks, const char* operation, const std::function<void()>& work) {
  require_mpi(operation);
  const std::string complaint = failure_of(operation, work);
  // The first rank that failed, and the first that did not.
  int first[2] = {ranks.size, ranks.size};
  first[complaint.empty() ? 1 : 0] = ranks.rank;
  MPI_Allreduce(MPI_IN_PLACE, first, 2, MPI_INT, MPI_MIN, ranks.comm);
  if (first[0] == ranks.size) return;
  const std::string place = " (on rank " + std::to_string(first[0]) + ")";
  errors::raise(ranks.broadcast(complaint, first[0]) + (first[1] == ranks.size ? "" : place));
}

std::string team::broadcast(std::string text, int root) const {
  auto length = static_cast<int>(text.size());
  MPI_Bcast(&length, 1, MPI_INT, root, comm);
  text.resize(static_cast<std::size_t>(length));
  MPI_Bcast(text.data(), length, MPI_CHAR, root, comm);
  return text;
}

shape team::broadcast(shape values, int root) const {
  MPI_Bcast(&values, sizeof values, MPI_BYTE, root, comm);
  return values;
}

bool team::is_same_everywhere(const std::string& text) const {
  const std::uint64_t hash = std::hash<std::string>()(text);
  std::uint64_t bits[2] = {hash, ~hash};
  MPI_Allreduce(MPI_IN_PLACE, bits, 2, MPI_UINT64_T, MPI_BAND, comm);
  return bits[0] == ~bits[1];
}

}  // namespace knd::detail::mpi
