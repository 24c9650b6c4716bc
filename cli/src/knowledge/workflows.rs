//! The pods of Argo's Workflows, after argoproj/argo-workflows, `workflow/controller/workflowpod.go`.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::json::{entries, name_of, text_at};

/// The name of an account that whoever submits the workflow chooses.
const CHOSEN_LATER: &str = "{{workflow.serviceAccountName}}";

/// One template for each account that its steps run as. It is empty for any other kind.
pub fn pod_templates(group: &str, kind: &str, object: &Value) -> Vec<Value> {
    let spec = match (group, kind) {
        ("argoproj.io", "Workflow" | "WorkflowTemplate") => &object["spec"],
        ("argoproj.io", "CronWorkflow") => &object["spec"]["workflowSpec"],
        _ => return Vec::new(),
    };
    let is_whole = kind != "WorkflowTemplate" && spec["workflowTemplateRef"].is_null();
    let usual_account = text_at(spec, "/serviceAccountName").unwrap_or(if is_whole {
        "default"
    } else {
        CHOSEN_LATER
    });
    let mut steps: BTreeMap<&str, Vec<&Value>> = BTreeMap::new();
    for step in entries(&spec["templates"]).filter(|step| !containers_of(step).is_empty()) {
        let account = text_at(step, "/serviceAccountName")
            .or(text_at(spec, "/templateDefaults/serviceAccountName"));
        steps.entry(account.unwrap_or(usual_account)).or_default().push(step);
    }
    if steps.is_empty() {
        steps.insert(usual_account, Vec::new());
    }
    let pod = |(account, steps): (&str, Vec<&Value>)| {
        let has_an_executor =
            |holder: &Value| text_at(holder, "/executor/serviceAccountName").is_some();
        let uses_the_pods_token = !has_an_executor(spec)
            && !has_an_executor(&spec["templateDefaults"])
            && spec["workflowTemplateRef"].is_null()
            && (steps.is_empty() || !steps.iter().all(|step| has_an_executor(step)));
        // The controller chooses the executor's image.
        let executor =
            json!({"name": if uses_the_pods_token { "wait" } else { "executor" }, "image": ""});
        let holders = || steps.iter().copied().chain([spec]);
        json!({
            "metadata": {"labels": {"workflows.argoproj.io/workflow": name_of(object)}},
            "spec": {
                "serviceAccountName": account,
                "imagePullSecrets": spec["imagePullSecrets"],
                "securityContext": spec["securityContext"],
                "volumes": holders().flat_map(|holder| entries(&holder["volumes"])).cloned().collect::<Value>(),
                "containers": steps.iter().flat_map(|step| containers_of(step)).chain([executor]).collect::<Value>(),
            },
        })
    };
    steps.into_iter().map(pod).map(with_parameters_as_variables).collect()
}

/// Each is named after its step, so that a finding shows which is meant.
fn containers_of(step: &Value) -> Vec<Value> {
    let lists = [&step["containerSet"]["containers"], &step["initContainers"], &step["sidecars"]];
    let all = [&step["container"], &step["script"]]
        .into_iter()
        .chain(lists.into_iter().flat_map(entries));
    let named = |container: &Value| {
        let parts = [text_at(step, "/name"), text_at(container, "/name")];
        let mut container = container.clone();
        container["name"] =
            format!("templates/{}", Vec::from_iter(parts.into_iter().flatten()).join("/")).into();
        container
    };
    all.filter(|container| container.is_object()).map(named).collect()
}

/// A `{{parameter}}` is as unknown as a `${VARIABLE}`, for which there are rules already.
fn with_parameters_as_variables(value: Value) -> Value {
    match value {
        Value::String(text) => text.replace("{{", "${parameter ").into(),
        Value::Array(list) => list.into_iter().map(with_parameters_as_variables).collect(),
        Value::Object(map) => {
            map.into_iter().map(|(key, inner)| (key, with_parameters_as_variables(inner))).collect()
        }
        other => other,
    }
}
