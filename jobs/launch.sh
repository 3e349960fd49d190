# shellcheck shell=bash
# The function that the job scripts share. They source this file.

# run_gramtile OUTPUT ARGUMENTS...
# Runs "$GRAMTILE" on the job's ranks, with srun or, if LAUNCHER=mpirun, with mpirun. It passes on
# SIGUSR1, and requeues the job if that stopped it and its checkpoint has advanced.
run_gramtile() {
  local state=$1.checkpoint/state threads=${SLURM_CPUS_PER_TASK:-1} launcher before child status
  shift
  if [[ ${LAUNCHER:-srun} == mpirun ]]; then
    launcher=(mpirun --quiet -np "$SLURM_NTASKS")
    # Left alone, mpirun binds a rank to one core, however many threads it has.
    ((threads == 1)) || launcher+=(--map-by "slot:PE=$threads")
  else
    # srun does not inherit --cpus-per-task in every SLURM release.
    launcher=(srun --mpi=pmix --cpus-per-task="$threads" --kill-on-bad-exit=0 --wait=30)
  fi
  before=$(cksum "$state" 2>/dev/null) || true

  # In the background, since a shell runs no trap while a command is in the foreground.
  "${launcher[@]}" "$GRAMTILE" "$@" &
  child=$!
  trap 'signalled=1; kill -USR1 "$child" 2>/dev/null || true' USR1
  local signalled=1
  while ((signalled)); do
    signalled=0 status=0
    wait "$child" || status=$?
  done
  ((status == 75)) || return "$status"

  if [[ $(cksum "$state" 2>/dev/null) == "$before" ]]; then
    echo "The checkpoint has not advanced, so the job is not requeued. Give it more time." >&2
    return 75
  fi
  echo "Requeueing job $SLURM_JOB_ID." >&2
  scontrol requeue "$SLURM_JOB_ID"
}
