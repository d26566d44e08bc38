package cluster

import (
	"cmp"
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"paddock/backend/api"
	"paddock/backend/engine/kubernetes/kube"
)

const (
	// An autoscaler takes minutes to add a node, and a download may take longer.
	podPatience, pullPatience = 5 * time.Minute, 30 * time.Minute
	// A node that lives has ended a pod this long after its grace period.
	stuckAfter = 15 * time.Second
)

var servicePods = kube.Selector{Labels: kube.Managed + "," + kube.LabelPart + "=" + kube.PartService}

// awaitService returns the name of the service's pod, once that runs.
func (s *session) awaitService(ctx context.Context, step func(string)) (running string, err error) {
	told, begun, hindered := "", time.Now(), time.Now()
	err = s.AwaitPods(ctx, servicePods, true, func(pods []corev1.Pod) (bool, error) {
		s.releaseStuck(ctx, pods)
		var obstacle kube.Obstacle
		if running, obstacle, err = s.findService(ctx, pods); running != "" || err != nil {
			return true, err
		}
		if obstacle.Passing {
			hindered = time.Now()
		}
		if obstacle.Final || time.Since(hindered) > podPatience || time.Since(begun) > pullPatience {
			return true, api.Errorf(api.CodeUnavailable, "The service's pod does not run. %s", obstacle.Text).Then("%s", obstacle.Next)
		}
		if obstacle.Text != told {
			told = obstacle.Text
			step("Waiting for the service's pod. " + told)
		}
		return false, nil
	})
	return running, explain("find the service's pod", err)
}

// findService names the pod that runs, or else says why none does.
func (s *session) findService(ctx context.Context, pods []corev1.Pod) (running string, obstacle kube.Obstacle, err error) {
	var d deployment
	found, err := s.Get(ctx, deployments, name, &d)
	if err != nil {
		return "", obstacle, err
	}
	if !found || d.Metadata.DeletionTimestamp != nil || d.Spec.Replicas == 0 {
		return "", obstacle, api.Errorf(api.CodeNotFound, "Paddock's service was removed from the namespace %s, or scaled to 0.", s.Namespace).
			Then("Put it back with `paddock remote add`, under the same name and address.")
	}
	obstacle = kube.Obstacle{Text: "The cluster is making it.", Next: s.seeWhy("describe pod " + name)}
	for _, condition := range d.Status.Conditions {
		if condition.Type == "ReplicaFailure" {
			obstacle.Text = "The cluster refuses to make it: " + kube.Quote(condition.Message)
		}
	}
	var current *corev1.Pod
	for i, pod := range pods {
		switch {
		case pod.Status.Phase == corev1.PodFailed || pod.Status.Phase == corev1.PodSucceeded: // an evicted one stays listed
		case pod.DeletionTimestamp != nil || pod.Annotations[revisionNote] != d.Spec.Template.Annotations[revisionNote]:
			obstacle.Text = "The one before it is ending."
		default:
			current = &pods[i]
		}
	}
	if current == nil {
		return "", obstacle, nil
	}
	running, obstacle = s.inspect(ctx, current)
	return running, obstacle, nil
}

func (s *session) inspect(ctx context.Context, pod *corev1.Pod) (running string, obstacle kube.Obstacle) {
	for _, status := range pod.Status.ContainerStatuses {
		ended := cmp.Or(status.State.Terminated, status.LastTerminationState.Terminated)
		switch {
		case status.Name != container:
		case status.State.Running != nil && status.Ready && nodeSilent(pod):
			return "", kube.Obstacle{
				Text: fmt.Sprintf("Its node %.253s does not answer.", pod.Spec.NodeName), Next: s.seeWhy("describe pod " + name),
			}
		case status.State.Running != nil:
			return pod.Name, obstacle
		case ended != nil:
			return "", kube.Obstacle{
				Text: fmt.Sprintf("It ended with status %d: %s", ended.ExitCode, kube.Quote(cmp.Or(ended.Message, ended.Reason))),
				Next: fmt.Sprintf("Check that the image has a shell, and that the user %d may write to the volume.", kube.UserID),
				// A pod that has come back once may do so again, as after its node's restart.
				Final: status.State.Waiting != nil && status.State.Waiting.Reason == "CrashLoopBackOff",
			}
		}
	}
	obstacle = s.Hindrance(ctx, pod)
	if !obstacle.Final { // a sandbox's next steps are of no use here
		obstacle.Next = s.seeWhy("describe pod " + name)
	}
	return "", obstacle
}

// nodeSilent is true of a pod that the control plane has marked as not ready, while its node's last word was that its containers are.
func nodeSilent(pod *corev1.Pod) bool {
	is := map[corev1.PodConditionType]corev1.ConditionStatus{}
	for _, condition := range pod.Status.Conditions {
		is[condition.Type] = condition.Status
	}
	return is[corev1.PodReady] == corev1.ConditionFalse && is[corev1.ContainersReady] == corev1.ConditionTrue
}

// releaseStuck deletes the pods whose end no node confirms. The cluster would otherwise keep their volumes from any other node.
func (s *session) releaseStuck(ctx context.Context, pods []corev1.Pod) {
	for _, pod := range pods {
		if pod.DeletionTimestamp != nil && time.Since(pod.DeletionTimestamp.Time) > stuckAfter {
			// If that fails, the wait for it does too.
			_ = s.Delete(ctx, kube.Pods, pod.Name, metav1.DeleteOptions{
				GracePeriodSeconds: new(int64(0)), Preconditions: metav1.NewUIDPreconditions(string(pod.UID)),
			})
		}
	}
}

func (s *session) seeWhy(command string) string {
	return fmt.Sprintf("See why with `kubectl %s -n %s`.", command, s.Namespace)
}
