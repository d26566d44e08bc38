package api

// ChangeImage moves a sandbox to another image. Its home stays, and what was installed outside that goes.
type ChangeImage struct {
	Image     string `json:"image,omitempty" doc:"Pulled only if missing. Defaults to the newest one prepared for its agent."`
	Confirmed bool   `json:"confirmed,omitempty" doc:"The person has agreed to what the error unconfirmed warned of."`
}
