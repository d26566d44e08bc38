package kubernetes

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"paddock/backend/engine/kubernetes/kube"
	"paddock/backend/text/visible"
)

// Running implements engine.Runner. A pod whose start was cut short does not count.
func (e *Engine) Running(ctx context.Context, name string) (bool, error) {
	a := e.attached(name)
	if a == nil {
		return false, nil
	}
	var pod corev1.Pod
	found, err := e.cluster.Get(ctx, kube.Pods, label(name), &pod)
	if !found || string(pod.UID) != a.Pod {
		return false, kube.Explain("describe the pod", err)
	}
	e.witness(name, &pod)
	return !over(&pod), nil
}

// Interruption implements engine.Interrupter.
func (e *Engine) Interruption(name string) string {
	if seen, known := e.endings.Load(name); known {
		return seen.(string)
	}
	return "Its pod was deleted."
}

// witness notes why a pod ends, since the pod itself may be gone by the time that anyone asks.
func (e *Engine) witness(name string, pod *corev1.Pod) {
	if over(pod) {
		e.endings.LoadOrStore(name, endOf(pod))
	}
}

func over(pod *corev1.Pod) bool {
	return pod.DeletionTimestamp != nil || finished(pod) || guestEnded(pod) != nil
}

func finished(pod *corev1.Pod) bool {
	return pod.Status.Phase == corev1.PodFailed || pod.Status.Phase == corev1.PodSucceeded
}

// guestEnded is nil unless the sandbox's container has ended.
func guestEnded(pod *corev1.Pod) *corev1.ContainerStateTerminated {
	for _, status := range pod.Status.ContainerStatuses {
		if status.Name == sandboxContainer {
			return status.State.Terminated
		}
	}
	return nil
}

// endOf says in a sentence what has ended a pod.
func endOf(pod *corev1.Pod) string {
	node := visible.Text(pod.Spec.NodeName)
	for _, condition := range pod.Status.Conditions {
		if condition.Type != corev1.DisruptionTarget || condition.Status != corev1.ConditionTrue {
			continue
		}
		switch condition.Reason {
		case "DeletionByTaintManager", "DeletionByPodGC":
			return fmt.Sprintf("Its node %s was lost.", node)
		case corev1.PodReasonPreemptionByScheduler:
			return fmt.Sprintf("Its pod was evicted from the node %s, for a more important one.", node)
		case corev1.PodReasonTerminationByKubelet:
			return fmt.Sprintf("Its pod was evicted by the node %s: %s", node, kube.Quote(condition.Message))
		}
		return fmt.Sprintf("Its pod was evicted from the node %s.", node)
	}
	ended := guestEnded(pod)
	switch {
	case pod.Status.Message != "":
		return fmt.Sprintf("Its pod was ended by the node %s: %s", node, kube.Quote(pod.Status.Message))
	case pod.DeletionTimestamp != nil || ended == nil:
		return "Its pod was deleted."
	case ended.Reason == "OOMKilled":
		return "It ran out of memory, and the node ended all its programs."
	}
	return "Its container ended: " + kube.Quote(fmt.Sprintf("status %d %s", ended.ExitCode, ended.Message))
}
