package kube

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"paddock/backend/text/visible"
)

// A pull and a volume make no news on the pod, so it is looked at this often regardless.
const lookAgain = 3 * time.Second

// AwaitPods shows the pods to look at each change, until that is done or fails. With often, it also does so every few seconds.
func (c *Client) AwaitPods(ctx context.Context, selector Selector, often bool, look func([]corev1.Pod) (done bool, err error)) error {
	for {
		var list corev1.PodList
		if err := c.List(ctx, Pods, selector, &list); err != nil {
			return err
		}
		if done, err := look(list.Items); done || err != nil {
			return err
		}
		patience := 5 * time.Minute
		if often {
			patience = lookAgain
		}
		if err := c.awaitChange(ctx, selector, list.ResourceVersion, patience); err != nil {
			return err
		}
	}
}

func (c *Client) awaitChange(ctx context.Context, selector Selector, since string, patience time.Duration) error {
	watching, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	events, err := selector.narrow(c.Request("GET", Pods)).Param("watch", "true").Param("resourceVersion", since).Stream(watching)
	if err == nil {
		defer events.Close()
		_, _ = events.Read(make([]byte, 1)) // its end is as good a reason to look
	} else if watching.Err() == nil {
		return err
	}
	return ctx.Err()
}

// Obstacle is why a pod does not run yet.
type Obstacle struct {
	// Text is a sentence for a person, and Next what to do if it lasts.
	Text, Next string
	// Passing is true of what ends by itself, as a download does. Final is true if waiting is of no use.
	Passing, Final bool
	// Full is true if no node has room, and none is on its way.
	Full bool
}

// Hindrance says why a pod that is pending does not run.
func (c *Client) Hindrance(ctx context.Context, pod *corev1.Pod) Obstacle {
	obstacle, known := fromStatus(pod)
	if known && !obstacle.Full {
		return obstacle
	}
	var events corev1.EventList
	_ = c.List(ctx, Events, Selector{Fields: "involvedObject.uid=" + string(pod.UID)}, &events) // they only add detail
	if known {
		if slices.ContainsFunc(events.Items, func(e corev1.Event) bool { return e.Reason == "TriggeredScaleUp" || e.Reason == "Nominated" }) {
			return Obstacle{Text: "No node has room for it, and the cluster is adding one.", Next: obstacle.Next, Passing: true}
		}
		return obstacle
	}
	if pod.Spec.NodeName == "" {
		for _, volume := range pod.Spec.Volumes {
			if claim := volume.PersistentVolumeClaim; claim != nil {
				_ = c.List(ctx, Events, Selector{Fields: "involvedObject.kind=PersistentVolumeClaim,involvedObject.name=" + claim.ClaimName}, &events)
			}
		}
	}
	return fromEvents(pod, events.Items)
}

func fromStatus(pod *corev1.Pod) (obstacle Obstacle, known bool) {
	for _, condition := range pod.Status.Conditions {
		if condition.Type != corev1.PodScheduled || condition.Status != corev1.ConditionFalse {
			continue
		}
		why, _, _ := strings.Cut(condition.Message, ". ") // the rest tells what else the scheduler has tried
		if strings.Contains(why, "PersistentVolumeClaim") {
			return Obstacle{Text: "The cluster has not made its volume: " + Quote(why), Next: "Check the remote's storage class."}, true
		}
		return Obstacle{
			Text: "No node has room for it: " + Quote(why), Next: "Lower its caps, stop another sandbox, or add a node.", Full: true,
		}, true
	}
	for _, status := range pod.Status.ContainerStatuses {
		waiting := cmp.Or(status.State.Waiting, &corev1.ContainerStateWaiting{})
		switch waiting.Reason {
		case "ErrImagePull", "ImagePullBackOff", "InvalidImageName", "ErrImageNeverPull":
			return Obstacle{
				Text:  fmt.Sprintf("The node cannot download the image %s: %s", visible.Text(status.Image), Quote(waiting.Message)),
				Next:  "Check the image's name, and give the remote a pull secret if its registry needs a login.",
				Final: true,
			}, true
		case "CreateContainerConfigError", "RunContainerError":
			return Obstacle{Text: "The node cannot start it: " + Quote(waiting.Message), Next: "Check the image.", Final: true}, true
		}
	}
	return obstacle, false
}

func fromEvents(pod *corev1.Pod, events []corev1.Event) Obstacle {
	var last corev1.Event
	for _, event := range events {
		if !event.LastTimestamp.Before(&last.LastTimestamp) {
			last = event
		}
	}
	next := "See why with `kubectl describe pod " + pod.Name + " -n " + pod.Namespace + "`."
	switch {
	case last.Reason == "Pulling":
		return Obstacle{Text: "The node " + visible.Text(pod.Spec.NodeName) + " is downloading the image.", Next: next, Passing: true}
	case last.Type == corev1.EventTypeWarning:
		return Obstacle{Text: "The cluster cannot start it so far: " + Quote(last.Message), Next: next}
	case pod.Spec.NodeName == "":
		return Obstacle{Text: "The cluster is finding a node and a volume for it.", Next: next}
	}
	return Obstacle{Text: "It is starting on the node " + visible.Text(pod.Spec.NodeName) + ".", Next: next}
}

// Quote makes the cluster's own words the end of a sentence.
func Quote(said string) string {
	return fmt.Sprintf("%.400s.", strings.TrimRight(visible.Text(strings.Join(strings.Fields(said), " ")), "."))
}
