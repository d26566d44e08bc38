import type { components } from './schema.gen'

type Schemas = components['schemas']

export type Activity = Schemas['Activity']
export type Agent = Schemas['Agent']
export type AgentKey = Schemas['AgentKey']
export type Answer = Schemas['Answer']
export type Approval = Schemas['Approval']
export type ChangeSandbox = Schemas['ChangeSandbox']
export type ChangeSettings = Schemas['ChangeSettings']
export type Check = Schemas['Check']
export type CreateSandbox = Schemas['CreateSandbox']
export type Decision = Schemas['Decision']
export type Download = Schemas['Download']
export type Folder = Schemas['Folder']
export type Job = Schemas['Job']
export type Limit = Schemas['Limit']
export type Machine = Schemas['Machine']
export type Offer = Schemas['Offer']
export type Part = Schemas['Part']
export type Rule = Schemas['Rule']
export type Sandbox = Schemas['Sandbox']
export type Service = Schemas['Service']
export type SetUpImage = Schemas['SetUpImage']
export type State = Schemas['State']
export type TryCommand = Schemas['TryCommand']
export type WebDoor = Schemas['WebDoor']

// Error is taken by the browser.
export type Problem = Schemas['Error']

export type ApprovalMode = Sandbox['approval']
export type Isolation = Sandbox['isolation']

// The WebSockets' messages, which the OpenAPI document leaves out; see backend/api.
export type ServiceEvent = { type: 'state' | 'quit'; state?: State }
export type Size = { cols: number; rows: number }
export type Attach = { size: Size; restart?: boolean }
export type Exit = { code: number }
