// Package kube is Paddock's client of one namespace of a cluster, for the computer that adds it and for the service that runs in it.
//
// It uses client-go's transport and logins, and none of its typed clients: those register every API group as the program starts,
// which would cost time and memory also where there is no cluster.
package kube

import (
	"context"
	"encoding/json"
	"log/slog"
	"net/url"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"
)

// Kind is a kind of object in a namespace. The core group's name is empty.
type Kind struct{ Group, Resource string }

// The kinds that the service uses.
var (
	Pods            = Kind{"", "pods"}
	Claims          = Kind{"", "persistentvolumeclaims"}
	Events          = Kind{"", "events"}
	NetworkPolicies = Kind{"networking.k8s.io", "networkpolicies"}
)

// Prefix is the path of its group's first version.
func (k Kind) Prefix() string {
	if k.Group == "" {
		return "/api/v1"
	}
	return "/apis/" + k.Group + "/v1"
}

// Selector narrows a list. Each part is in the API's own syntax, and may be empty.
type Selector struct{ Labels, Fields string }

// Named selects one object.
func Named(name string) Selector { return Selector{Fields: "metadata.name=" + name} }

// Client calls the API for one namespace. Its errors are client-go's, which Explain words.
type Client struct {
	Namespace string
	// REST is for what lies outside the namespace.
	REST   *rest.RESTClient
	config *rest.Config
}

// client-go would log each ordinary end of a stream as an error. It returns those that matter.
var silence = sync.OnceFunc(func() { klog.SetSlogLogger(slog.New(slog.DiscardHandler)) })

// New sends nothing yet.
func New(config *rest.Config, namespace string) (*Client, error) {
	silence()
	scheme := runtime.NewScheme()
	metav1.AddToGroupVersion(scheme, schema.GroupVersion{Version: "v1"}) // for the Status of a refusal
	config = rest.CopyConfig(config)
	config.NegotiatedSerializer = serializer.NewCodecFactory(scheme).WithoutConversion()
	config.UserAgent, config.WarningHandler = "paddock", rest.NoWarnings{}
	config.QPS = -1 // the server has its own queues, and ten tasks start at once
	client, err := rest.UnversionedRESTClientFor(config)
	return &Client{Namespace: namespace, REST: client, config: config}, err
}

// Request begins a call on a kind, or on the object of that name.
func (c *Client) Request(verb string, kind Kind, name ...string) *rest.Request {
	return c.REST.Verb(verb).AbsPath(append([]string{kind.Prefix(), "namespaces", c.Namespace, kind.Resource}, name...)...)
}

// Do sends a request with a JSON body, and decodes its answer. Either may be nil.
func Do(ctx context.Context, request *rest.Request, body, answer any) error {
	if body != nil {
		content, err := json.Marshal(body)
		if err != nil {
			return err
		}
		request = request.Body(content)
	}
	result := request.Do(ctx)
	content, _ := result.Raw() // Error says more
	if err := result.Error(); err != nil || answer == nil {
		return err
	}
	return json.Unmarshal(content, answer)
}

// Version is that of Kubernetes.
func (c *Client) Version(ctx context.Context) (string, error) {
	var version struct{ GitVersion string }
	err := Do(ctx, c.REST.Get().AbsPath("/version"), nil, &version)
	return version.GitVersion, err
}

// Get decodes one object, and reports whether it exists.
func (c *Client) Get(ctx context.Context, kind Kind, name string, object any) (found bool, err error) {
	if err = Do(ctx, c.Request("GET", kind, name), nil, object); apierrors.IsNotFound(err) {
		return false, nil
	}
	return err == nil, err
}

// List decodes a list, such as a PodList.
func (c *Client) List(ctx context.Context, kind Kind, selector Selector, list any) error {
	return Do(ctx, selector.narrow(c.Request("GET", kind)), nil, list)
}

func (s Selector) narrow(request *rest.Request) *rest.Request {
	for name, values := range (url.Values{"labelSelector": {s.Labels}, "fieldSelector": {s.Fields}}) {
		if values[0] != "" {
			request = request.Param(name, values[0])
		}
	}
	return request
}

// Create makes an object, and decodes into it what the server has made.
func (c *Client) Create(ctx context.Context, kind Kind, object any) error {
	return Do(ctx, c.Request("POST", kind).SetHeader("Content-Type", runtime.ContentTypeJSON), object, object)
}

// Delete asks for an object's removal, and does not wait for it. A missing one is no error.
func (c *Client) Delete(ctx context.Context, kind Kind, name string, options metav1.DeleteOptions) error {
	err := Do(ctx, c.Request("DELETE", kind, name).SetHeader("Content-Type", runtime.ContentTypeJSON), options, nil)
	if apierrors.IsNotFound(err) {
		return nil
	}
	return err
}
