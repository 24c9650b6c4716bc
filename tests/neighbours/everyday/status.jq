# What the cluster's objects say of a row's workload.

def is_observed: .status.observedGeneration == .metadata.generation;

def runs:
  if .kind == "Pod" then any(.status.conditions[]?; .type == "Ready" and .status == "True")
  elif .kind == "CronJob" then true
  elif .kind == "Job" then .status.ready == 1
  elif .kind == "DaemonSet" then is_observed and (.status | [.updatedNumberScheduled, .numberReady] == [1, 1])
  else is_observed and (.status | [.replicas, .updatedReplicas, .readyReplicas] == [1, 1, 1])
  end;

# A Deployment keeps its old pod beside the new one, and a DaemonSet does not.
def is_stuck: is_observed and (
  if .kind == "DaemonSet" then .status | [.updatedNumberScheduled, .numberReady] == [1, 0]
  else .status | [.replicas, .updatedReplicas, .readyReplicas] == [2, 1, 1]
  end
);

# A changed template shows in the generation, and a replaced pod in the uid.
def by_namespace: .items | group_by(.metadata.namespace) | map({
  key: .[0].metadata.namespace,
  value: {runs: all(runs), objects: map({kind, uid: .metadata.uid, generation: .metadata.generation}) | sort}
}) | from_entries;
