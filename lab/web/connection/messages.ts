// Made by `npm run build`. Do not edit.

export type Message =
  | OpenAtlas
  | HaveSketches
  | HavePictures
  | SetArea
  | SetHexSize
  | FitArea
  | ChooseRegion
  | ChooseGround
  | ChangeLayer
  | AddTerrain
  | TieScan
  | AddPoint
  | RemovePoint
  | RemoveLayer
  | CopyLayer
  | RereadLayer
  | DownloadLayers
  | DownloadRelief
  | MakeMap
  | UseMap
  | SayReady
  | WriteLetter
  | ObeyLetter
  | SetStrength
  | TriggerEvent
  | SetSky
  | SendReport
  | Rewind
  | FreeSeat
  | SetDeadline
  | OpenDebrief
  | ChooseCommander
  | ExportDebrief
  | ChooseDirective
  | SetDirectiveOption
  | PickConditionHex
  | DrawDirective
  | CancelDirective
  | Rejoin
  | Advise
  | UndoOrRedo
  | ShowTab
  | ChooseTool
  | SetToolOption
  | Stroke
  | Copy
  | Delete
  | SetStory
  | SetSide
  | SetThreshold
  | DropScan
  | SetUnits
  | LiftUnits
  | SetImportTime
  | CloseImport
  | SetFormation
  | PlanFor
  | PickDirective
  | Expect
  | DropEstimate
  | PickZone
  | SetSite
  | DropSite
  | SetParam
  | SplitParam
  | JoinParam
  | SeedTable
  | SetRecord
  | RenameRecord
  | CopyRecord
  | DropRecord
  | AddEvent
  | PickEvent
  | SetEvent
  | DropEvent
  | SetWeather
  | Play
  | PlayToCombat
  | Pause
  | Step
  | StepPhase
  | SetSpeed
  | SetAlert
  | HandOver
  | SitDown
  | PressOrder
  | Delegate
  | AskWhy
  | FindInLog
  | ChooseUmpireTool
  | Seek
  | GoToPresent
  | ShowBranch
  | RenameBranch
  | Compare
  | AddBookmark
  | GoToBookmark
  | DropBookmark
  | ShowCharts
  | ShowEngagement
  | ShowFightAt
  | PassGuideStep
  | ShowGuide
  | AddGuideStep
  | PickGuideStep
  | SetGuideStep
  | MoveGuideStep
  | DropGuideStep
  | GoToStep
  | Reply
  | EditLesson
  | Write
  | KeepView
  | ShiftStep
  | CopyStep
  | DropStep
  | ChooseSide
  | ChooseDrawn
  | SetDrawn
  | AddCommand
  | DropCommand
  | SetCommand
  | OpenMenu
  | OpenHome
  | CloseMenu
  | Save
  | OpenFile
  | Recover
  | Upload
  | Export
  | NewGame
  | OpenLesson
  | TakeCommand
  | Back
  | OpenEditor
  | BackToEditor
  | MakeLesson
  | StopWork
  | AddOwn
  | OpenOwn
  | SetOwn
  | DropOwn
  | SetMember
  | PlaceSource
  | Ready
  | Painted
  | ShowTiles
  | ShowOverlay
  | LookAs
  | Select
  | Point
  | Click
  | Grab
  | Drop
  | AddFact
  | PickFact
  | SetFact
  | DropFact
  | OpenHosting
  | StartHosting
  | ShowRoom
  | MoveRoom
  | CloseRoom
  | OpenRoomGame
  | RevokeLink
  | FreeLink
  | PrintLinks
  | DownloadHomework
  | OpenStudentGame
  | ShowRoutes
  | ShowStory
  | OpenStudy
  | RunStudy
  | ResumeStudy
  | ApplyBalance
  | DownloadResults
  | OpenStudyGame
  | ShowResults;

export interface OpenAtlas {
  do: "dialog";
  name: "atlas";
  regrid?: boolean;
}
/**
 * The outlines that the page holds, and need not be sent again.
 */
export interface HaveSketches {
  to: "dialog";
  do: "have";
  /**
   * @maxItems 10000
   */
  sketches: string[];
}
export interface HavePictures {
  to: "dialog";
  do: "have_pictures";
  /**
   * @maxItems 10000
   */
  pictures: string[];
}
export interface SetArea {
  to: "dialog";
  do: "area";
  /**
   * @minItems 4
   * @maxItems 4
   */
  bounds: [unknown, unknown, unknown, unknown];
  look?: boolean;
}
export interface SetHexSize {
  to: "dialog";
  do: "hex";
  km: string | number;
}
export interface FitArea {
  to: "dialog";
  do: "fit";
}
export interface ChooseRegion {
  to: "dialog";
  do: "region";
  name: string;
}
export interface ChooseGround {
  to: "dialog";
  do: "ground";
  own: boolean;
}
/**
 * It carries the one thing that has changed.
 */
export interface ChangeLayer {
  to: "dialog";
  key: number;
  do: "layer";
  role?: string | null;
  column?: string | null;
  legend?: string | null;
  nameColumn?: string | null;
  dropped?: string[] | null;
  between?: [unknown, unknown] | null;
  credit?: string | null;
  terrain?: [unknown, unknown] | null;
  corners?:
    | [unknown, unknown, unknown, unknown]
    | [
        string | number,
        string | number,
        string | number,
        string | number,
        string | number,
        string | number,
        string | number,
        string | number
      ]
    | null;
}
/**
 * A terrain of the designer's own, for a layer or for one `code` of land cover.
 */
export interface AddTerrain {
  to: "dialog";
  key: number;
  do: "terrain";
  name: string;
  colour: string;
  pattern: string;
  code?: number | null;
}
export interface TieScan {
  to: "dialog";
  key: number;
  do: "tie";
  on: boolean;
}
/**
 * `place` is longitude and latitude.
 */
export interface AddPoint {
  to: "dialog";
  key: number;
  do: "add_point";
  /**
   * @minItems 2
   * @maxItems 2
   */
  pixel: [unknown, unknown];
  /**
   * @minItems 2
   * @maxItems 2
   */
  place: [unknown, unknown];
}
export interface RemovePoint {
  to: "dialog";
  key: number;
  do: "remove_point";
  index: number;
}
export interface RemoveLayer {
  to: "dialog";
  key: number;
  do: "remove";
}
export interface CopyLayer {
  to: "dialog";
  key: number;
  do: "twin";
}
export interface RereadLayer {
  to: "dialog";
  key: number;
  do: "reread";
  crs: string;
  encoding: string;
}
export interface DownloadLayers {
  to: "dialog";
  do: "download";
  /**
   * @maxItems 10000
   */
  layers: string[];
  servers?: [unknown, unknown] | null;
}
export interface DownloadRelief {
  to: "dialog";
  do: "relief";
  hills?: boolean;
  servers?: [unknown, unknown] | null;
}
/**
 * A scenario that is gridded again keeps its name, rules and edges.
 */
export interface MakeMap {
  to: "dialog";
  do: "make";
  rescale?: boolean;
  name?: string;
  rules?: string;
  /**
   * @maxItems 2
   */
  edges?: [] | [string] | [string, string];
}
export interface UseMap {
  to: "dialog";
  do: "apply";
}
/**
 * `time` is the turn's, so that a click which comes too late does not end the next one.
 */
export interface SayReady {
  do: "orders_ready";
  time: number;
  on: boolean;
}
export interface WriteLetter {
  do: "write";
  /**
   * @maxItems 200
   */
  receivers: string[];
  text: string;
}
export interface ObeyLetter {
  do: "obey";
  index: number;
}
export interface SetStrength {
  do: "set_strength";
  unit: string;
  strength: number;
}
export interface TriggerEvent {
  do: "trigger_event";
  name: string;
}
export interface SetSky {
  do: "set_sky";
  weather: string;
  light: string;
}
/**
 * With no `sender` it is a scout's. It can mark a kind of `enemy` `at` a hex.
 */
export interface SendReport {
  do: "send_report";
  /**
   * @maxItems 200
   */
  receivers: string[];
  text: string;
  false: boolean;
  sender?: string;
  at?: number | null;
  enemy?: string;
}
/**
 * The class plays on from the moment that the umpire looks at.
 */
export interface Rewind {
  do: "rewind";
}
export interface FreeSeat {
  do: "free_seat";
  seat: string;
}
export interface SetDeadline {
  do: "set_deadline";
  seconds: number | null;
}
export interface OpenDebrief {
  do: "open_debrief";
  on: boolean;
}
/**
 * Whose knowledge to show: beside the truth, or on his `own_map`. It is refused while that is secret.
 */
export interface ChooseCommander {
  do: "debrief_choose";
  commander: string | null;
  ownMap?: boolean;
}
export interface ExportDebrief {
  do: "export_debrief";
}
/**
 * Take up the tool that draws one kind of directive for the selection, or put it down.
 */
export interface ChooseDirective {
  do: "choose_directive";
  kind: ("hold" | "advance" | "attack" | "screen" | "reserve" | "withdraw") | null;
}
export interface SetDirectiveOption {
  value: unknown;
  kind?:
    ("text" | "long" | "colour" | "number" | "numbers" | "words" | "columns" | "choice" | "switch" | "slider") | null;
  entry?: number | string | null;
  draft?: boolean;
  do: "directive_option";
  name: "press" | "begins" | "start" | "radius" | "losses" | "after" | "event" | "reason";
}
/**
 * The next click on the map gives the hex that a directive's condition is about.
 */
export interface PickConditionHex {
  do: "pick_condition_hex";
}
/**
 * The hexes that a drag has passed through. A sketch is only shown, and the drag goes on.
 */
export interface DrawDirective {
  do: "sketch" | "draw";
  /**
   * @maxItems 5000
   */
  cells: number[];
}
export interface CancelDirective {
  do: "cancel_directive";
  id: string;
}
/**
 * The selected units drop their own orders, and follow their formations again.
 */
export interface Rejoin {
  do: "rejoin";
}
export interface Advise {
  do: "advise";
  step: "ask" | "accept" | "ignore";
}
export interface UndoOrRedo {
  do: "undo" | "redo";
}
export interface ShowTab {
  do: "tab";
  name: "story" | "map" | "units" | "plan" | "events" | "sites" | "rules" | "guide" | "check";
}
export interface ChooseTool {
  do: "tool";
  tool: string;
  kind?: string;
}
export interface SetToolOption {
  value: unknown;
  kind?:
    ("text" | "long" | "colour" | "number" | "numbers" | "words" | "columns" | "choice" | "switch" | "slider") | null;
  entry?: number | string | null;
  draft?: boolean;
  do: "hold";
  name:
    | "side"
    | "erase"
    | "brush"
    | "line_name"
    | "label_kind"
    | "zone"
    | "formation"
    | "size"
    | "card"
    | "search"
    | "corners"
    | "opacity"
    | "replace"
    | "error"
    | "metres"
    | "contingent";
}
/**
 * A drag through hexes, or along the hexsides between pairs of them.
 */
export interface Stroke {
  do: "stroke";
  /**
   * @maxItems 300000
   */
  cells: number[];
  /**
   * @maxItems 300000
   */
  sides?: [unknown, unknown][];
}
export interface Copy {
  do: "copy";
}
export interface Delete {
  do: "delete";
}
export interface SetStory {
  value: unknown;
  kind?:
    ("text" | "long" | "colour" | "number" | "numbers" | "words" | "columns" | "choice" | "switch" | "slider") | null;
  entry?: number | string | null;
  draft?: boolean;
  do: "set_story";
  name: "name" | "description" | "rules" | "start" | "minutes_per_step";
}
export interface SetSide {
  value: unknown;
  kind?:
    ("text" | "long" | "colour" | "number" | "numbers" | "words" | "columns" | "choice" | "switch" | "slider") | null;
  entry?: number | string | null;
  draft?: boolean;
  do: "set_side";
  side: string;
  name: "name" | "colour" | "edge" | "briefing";
}
export interface SetThreshold {
  value: number;
  kind?:
    ("text" | "long" | "colour" | "number" | "numbers" | "words" | "columns" | "choice" | "switch" | "slider") | null;
  entry?: number | string | null;
  draft?: boolean;
  do: "threshold";
  name: string;
}
export interface DropScan {
  do: "drop_scan";
}
export interface SetUnits {
  value: unknown;
  kind?:
    ("text" | "long" | "colour" | "number" | "numbers" | "words" | "columns" | "choice" | "switch" | "slider") | null;
  entry?: number | string | null;
  draft?: boolean;
  do: "set_units";
  /**
   * @maxItems 10000
   */
  units: string[];
  name: string;
}
export interface LiftUnits {
  do: "lift";
}
/**
 * Import the last file again, with its positions at another time.
 */
export interface SetImportTime {
  value: string;
  kind?:
    ("text" | "long" | "colour" | "number" | "numbers" | "words" | "columns" | "choice" | "switch" | "slider") | null;
  entry?: number | string | null;
  draft?: boolean;
  do: "import_time";
}
export interface CloseImport {
  do: "close_import";
}
/**
 * Of the selected formation, its name or its parent. Or, the name for a new one of the selected units.
 */
export interface SetFormation {
  value: string;
  kind?:
    ("text" | "long" | "colour" | "number" | "numbers" | "words" | "columns" | "choice" | "switch" | "slider") | null;
  entry?: number | string | null;
  draft?: boolean;
  do: "set_formation";
  name: "name" | "parent" | "new";
}
/**
 * Choose the formation that the next directive is for.
 */
export interface PlanFor {
  value: string | null;
  kind?:
    ("text" | "long" | "colour" | "number" | "numbers" | "words" | "columns" | "choice" | "switch" | "slider") | null;
  entry?: number | string | null;
  draft?: boolean;
  do: "plan_for";
}
export interface PickDirective {
  do: "pick_directive";
  id: string;
}
/**
 * Tell the side whose plan is on show of an enemy formation.
 */
export interface Expect {
  value: string | null;
  kind?:
    ("text" | "long" | "colour" | "number" | "numbers" | "words" | "columns" | "choice" | "switch" | "slider") | null;
  entry?: number | string | null;
  draft?: boolean;
  do: "expect";
}
export interface DropEstimate {
  do: "drop_estimate";
  formation: string;
}
export interface PickZone {
  do: "pick_zone";
  side: string;
  zone: string;
}
export interface SetSite {
  value: unknown;
  kind?:
    ("text" | "long" | "colour" | "number" | "numbers" | "words" | "columns" | "choice" | "switch" | "slider") | null;
  entry?: number | string | null;
  draft?: boolean;
  do: "set_site";
  index: number;
  name: "name" | "side" | "bars" | "note" | "value" | "deadline" | "formation" | "contingent";
}
export interface DropSite {
  do: "drop_site";
  index: number;
}
export interface SetParam {
  value: unknown;
  kind?:
    ("text" | "long" | "colour" | "number" | "numbers" | "words" | "columns" | "choice" | "switch" | "slider") | null;
  entry?: number | string | null;
  draft?: boolean;
  do: "set_param";
  name: string;
}
/**
 * Give each side a value of its own.
 */
export interface SplitParam {
  do: "split_param";
  name: string;
}
export interface JoinParam {
  do: "join_param";
  name: string;
}
/**
 * Fill an empty table from the one that the rules use now.
 */
export interface SeedTable {
  do: "seed_table";
  name: string;
}
export interface SetRecord {
  value: unknown;
  kind?:
    ("text" | "long" | "colour" | "number" | "numbers" | "words" | "columns" | "choice" | "switch" | "slider") | null;
  entry?: number | string | null;
  draft?: boolean;
  do: "set_record";
  param: string;
  key: string;
  name: string;
}
export interface RenameRecord {
  value: string;
  kind?:
    ("text" | "long" | "colour" | "number" | "numbers" | "words" | "columns" | "choice" | "switch" | "slider") | null;
  entry?: number | string | null;
  draft?: boolean;
  do: "rename_record";
  param: string;
  key: string;
}
export interface CopyRecord {
  do: "copy_record";
  param: string;
  key: string;
}
export interface DropRecord {
  do: "drop_record";
  param: string;
  key: string;
}
export interface AddEvent {
  do: "add_event";
  kind: "weather" | "night" | "bring" | "delay" | "release" | "message";
}
export interface PickEvent {
  do: "pick_event";
  index: number | null;
}
export interface SetEvent {
  value: unknown;
  kind?:
    ("text" | "long" | "colour" | "number" | "numbers" | "words" | "columns" | "choice" | "switch" | "slider") | null;
  entry?: number | string | null;
  draft?: boolean;
  do: "set_event";
  index: number;
  name: string;
}
export interface DropEvent {
  do: "drop_event";
  index: number;
}
/**
 * What a weather or a light does in this scenario, as a percentage.
 */
export interface SetWeather {
  value: unknown;
  kind?:
    ("text" | "long" | "colour" | "number" | "numbers" | "words" | "columns" | "choice" | "switch" | "slider") | null;
  entry?: number | string | null;
  draft?: boolean;
  do: "set_weather";
  weather: string;
  name: "sight" | "movement" | "fire";
}
export interface Play {
  do: "play";
}
export interface PlayToCombat {
  do: "next_combat";
}
export interface Pause {
  do: "pause";
}
export interface Step {
  do: "step";
}
export interface StepPhase {
  do: "phase";
}
export interface SetSpeed {
  do: "speed";
  speed: number;
}
/**
 * Whether the clock pauses at events of one kind.
 */
export interface SetAlert {
  do: "alert";
  name: string;
  on: boolean;
}
/**
 * Of two players at one screen, one has ended his orders.
 */
export interface HandOver {
  do: "hand_over";
}
/**
 * The next of two players at one screen asks for his map.
 */
export interface SitDown {
  do: "sit_down";
}
export interface PressOrder {
  do: "press";
  name: string;
  choice?: string | null;
}
export interface Delegate {
  do: "delegate";
  side: string;
  formation: string;
  on: boolean;
}
export interface AskWhy {
  do: "why";
  question: string;
}
export interface FindInLog {
  do: "find_in_log";
  text: string;
}
export interface ChooseUmpireTool {
  do: "umpire";
  tool: ("move" | "remove" | "cut" | "add") | null;
  side: string;
  kind: string;
}
export interface Seek {
  do: "seek";
  stop: number;
}
export interface GoToPresent {
  do: "present";
}
export interface ShowBranch {
  do: "branch";
  name: string;
}
export interface RenameBranch {
  do: "rename";
  name: string;
}
/**
 * Set another branch beside this one, or a side's knowledge beside the truth, which needs SEE_ALL too.
 */
export interface Compare {
  do: "compare";
  branch: string | null;
  knower: string | null;
}
export interface AddBookmark {
  do: "bookmark";
  note: string;
}
export interface GoToBookmark {
  do: "go_to_bookmark";
  index: number;
}
export interface DropBookmark {
  do: "drop_bookmark";
  index: number;
}
export interface ShowCharts {
  do: "chart";
  on: boolean;
}
/**
 * Without a `step`, it opens at that round.
 */
export interface ShowEngagement {
  do: "engagement";
  index: number | null;
  step?: number | null;
}
export interface ShowFightAt {
  do: "fight_at";
  at: number;
}
/**
 * Next, or Skip. It names its step, so that a press which comes late does not skip another.
 */
export interface PassGuideStep {
  do: "pass_guide_step";
  index: number;
}
export interface ShowGuide {
  do: "show_guide";
  on: boolean;
}
export interface AddGuideStep {
  do: "add_guide_step";
  kind: "read" | "order" | "directive" | "play";
}
export interface PickGuideStep {
  do: "pick_guide_step";
  index: number | null;
}
export interface SetGuideStep {
  value: unknown;
  kind?:
    ("text" | "long" | "colour" | "number" | "numbers" | "words" | "columns" | "choice" | "switch" | "slider") | null;
  entry?: number | string | null;
  draft?: boolean;
  do: "set_guide_step";
  index: number;
  name: string;
}
export interface MoveGuideStep {
  do: "move_guide_step";
  index: number;
  by: -1 | 1;
}
export interface DropGuideStep {
  do: "drop_guide_step";
  index: number;
}
/**
 * To the step at `index` or, without one, `by` so many steps.
 */
export interface GoToStep {
  do: "go";
  index?: number | null;
  by?: number;
}
/**
 * A student's own answer to a step's question. Only a lesson that is set as homework keeps it.
 */
export interface Reply {
  do: "reply";
  step: string;
  text: string;
}
export interface EditLesson {
  do: "edit";
  on: boolean;
}
export interface Write {
  value: string;
  kind?:
    ("text" | "long" | "colour" | "number" | "numbers" | "words" | "columns" | "choice" | "switch" | "slider") | null;
  entry?: number | string | null;
  draft?: boolean;
  do: "write";
  field: string;
  step?: string | null;
}
/**
 * The corners are in Web Mercator, on a world that is one unit across.
 */
export interface KeepView {
  do: "keep_view";
  /**
   * @minItems 2
   * @maxItems 2
   */
  corners: [unknown, unknown];
}
export interface ShiftStep {
  do: "shift_step";
  by: number;
}
export interface CopyStep {
  do: "copy_step";
}
export interface DropStep {
  do: "drop_step";
}
export interface ChooseSide {
  do: "hold";
  side: string;
}
export interface ChooseDrawn {
  do: "choose";
  /**
   * @minItems 2
   * @maxItems 2
   */
  item: [unknown, unknown];
}
export interface SetDrawn {
  value: unknown;
  kind?:
    ("text" | "long" | "colour" | "number" | "numbers" | "words" | "columns" | "choice" | "switch" | "slider") | null;
  entry?: number | string | null;
  draft?: boolean;
  do: "set_drawn";
  name: "name" | "side" | "kind" | "size" | "units" | "drawn" | "label";
}
export interface AddCommand {
  do: "add_command";
}
export interface DropCommand {
  do: "drop_command";
}
/**
 * A field of a step's Take command. The field "holds" is about one `trait`.
 */
export interface SetCommand {
  value: unknown;
  kind?:
    ("text" | "long" | "colour" | "number" | "numbers" | "words" | "columns" | "choice" | "switch" | "slider") | null;
  entry?: number | string | null;
  draft?: boolean;
  do: "set_command";
  step: string;
  name:
    | "formation"
    | "briefing"
    | "goal"
    | "radius"
    | "share"
    | "at_least"
    | "start"
    | "length"
    | "until"
    | "record_text"
    | "resumes_plan"
    | "holds";
  trait?: string;
}
export interface OpenMenu {
  do: "menu";
  scenario: string;
}
export interface OpenHome {
  do: "home";
}
/**
 * Close the menu, the start page or a dialog.
 */
export interface CloseMenu {
  do: "close_menu";
}
export interface Save {
  do: "save";
  name: string;
  replace: boolean;
}
export interface OpenFile {
  do: "open";
  name: string;
}
export interface Recover {
  do: "recover";
  name: string;
}
/**
 * One piece of a file, whose bytes travel beside the message. With `more`, other files follow.
 */
export interface Upload {
  do: "upload";
  name: string;
  size?: number;
  first: boolean;
  last: boolean;
  to?: "dialog" | null;
  as?: ("scan" | "units" | "heights") | null;
  more?: boolean;
}
export interface Export {
  do: "export";
  suffix: string;
  hexMm?: string;
  paper?: string;
  crop?: "forces" | [unknown, unknown] | null;
  overlays?: string[] | null;
}
export interface NewGame {
  do: "new";
  scenario: string;
  /**
   * @maxItems 100
   */
  humans: string[];
  hotSeat: boolean;
  seed: string;
  opponent?: string;
  byTheBook?: boolean;
  variants: {
    [k: string]: unknown;
  };
}
export interface OpenLesson {
  do: "lesson";
  name: string;
}
export interface TakeCommand {
  do: "take_command";
}
export interface Back {
  do: "back";
}
export interface OpenEditor {
  do: "design";
  scenario: string;
}
export interface BackToEditor {
  do: "unpark";
}
export interface MakeLesson {
  do: "make_lesson";
}
/**
 * Stop what the open dialog does in the background. Opening it took a right already.
 */
export interface StopWork {
  to: "dialog";
  do: "stop";
}
export interface AddOwn {
  do: "add_own";
  sort: "unit type" | "terrain" | "contingent";
  side?: string;
}
/**
 * Show its form or, with no `index`, close that.
 */
export interface OpenOwn {
  do: "open_own";
  sort: "unit type" | "terrain" | "contingent";
  index: number | null;
}
/**
 * With a `terrain`, `name` is a part of how that treats a unit type.
 */
export interface SetOwn {
  value: unknown;
  kind?:
    ("text" | "long" | "colour" | "number" | "numbers" | "words" | "columns" | "choice" | "switch" | "slider") | null;
  entry?: number | string | null;
  draft?: boolean;
  do: "set_own";
  sort: "unit type" | "terrain" | "contingent";
  index: number;
  name: string;
  terrain?: string;
}
export interface DropOwn {
  do: "drop_own";
  sort: "unit type" | "terrain" | "contingent";
  index: number;
}
/**
 * Put a formation in a contingent, or take it out.
 */
export interface SetMember {
  value: boolean;
  kind?:
    ("text" | "long" | "colour" | "number" | "numbers" | "words" | "columns" | "choice" | "switch" | "slider") | null;
  entry?: number | string | null;
  draft?: boolean;
  do: "set_member";
  index: number;
  formation: string;
}
/**
 * Take up the tool that places a contingent's sources of supply.
 */
export interface PlaceSource {
  do: "place_source";
  index: number;
}
/**
 * The page has opened, and holds nothing yet.
 */
export interface Ready {
  do: "ready";
}
export interface Painted {
  do: "painted";
  serial: number;
}
export interface ShowTiles {
  do: "tiles";
  name: string;
}
export interface ShowOverlay {
  do: "overlay";
  name: string;
  on: boolean;
}
export interface LookAs {
  do: "look_as";
  side: string;
}
/**
 * With a `formation`, the units were chosen as that formation.
 */
export interface Select {
  do: "select";
  /**
   * @maxItems 10000
   */
  units: string[];
  at?: number | null;
  formation?: string | null;
}
export interface Point {
  do: "point";
  at: number | null;
}
/**
 * It selects. Only from a seat that may give orders, or edit, can it do more.
 */
export interface Click {
  do: "click";
  at: number;
  unit: string | null;
  shift: boolean;
}
export interface Grab {
  do: "grab";
  unit: string;
}
export interface Drop {
  do: "drop";
  at: number | null;
}
export interface AddFact {
  value: ("position" | "taken" | "held" | "losses" | "winner" | "survives" | "stands") | null;
  kind?:
    ("text" | "long" | "colour" | "number" | "numbers" | "words" | "columns" | "choice" | "switch" | "slider") | null;
  entry?: number | string | null;
  draft?: boolean;
  do: "add_fact";
}
export interface PickFact {
  value: number | null;
  kind?:
    ("text" | "long" | "colour" | "number" | "numbers" | "words" | "columns" | "choice" | "switch" | "slider") | null;
  entry?: number | string | null;
  draft?: boolean;
  do: "pick_fact";
}
export interface SetFact {
  value: unknown;
  kind?:
    ("text" | "long" | "colour" | "number" | "numbers" | "words" | "columns" | "choice" | "switch" | "slider") | null;
  entry?: number | string | null;
  draft?: boolean;
  do: "set_fact";
  index: number;
  name: string;
}
export interface DropFact {
  do: "drop_fact";
  index: number;
}
export interface OpenHosting {
  do: "dialog";
  name: "hosting";
}
/**
 * `deadline` is in seconds. `mission` is a step of the lesson, and `network` an address on offer.
 */
export interface StartHosting {
  to: "dialog";
  do: "host";
  /**
   * @maxItems 1000
   */
  seats?: string[];
  friction?: boolean;
  deadline?: number | null;
  mission?: number | null;
  network?: string;
}
/**
 * An earlier room is opened again. With no `folder`, the dialog offers a new one.
 */
export interface ShowRoom {
  to: "dialog";
  do: "show_room";
  folder: string;
}
/**
 * To a network or, with none, back to this computer alone.
 */
export interface MoveRoom {
  to: "dialog";
  do: "move_room";
  network: string;
}
export interface CloseRoom {
  to: "dialog";
  do: "close_room";
}
export interface OpenRoomGame {
  to: "dialog";
  do: "open_room_game";
}
export interface RevokeLink {
  to: "dialog";
  do: "revoke_link";
  link: string;
}
export interface FreeLink {
  to: "dialog";
  do: "free_link";
  link: string;
}
export interface PrintLinks {
  to: "dialog";
  do: "print_links";
}
export interface DownloadHomework {
  do: "homework_csv";
}
export interface OpenStudentGame {
  do: "student_game";
  link: string;
  step: number;
}
export interface ShowRoutes {
  do: "routes";
  step: number;
}
/**
 * Despatches are written only while a page reads them.
 */
export interface ShowStory {
  do: "story";
  on: boolean;
}
export interface OpenStudy {
  do: "dialog";
  name: "study" | "luck";
}
export interface RunStudy {
  to: "dialog";
  do: "run";
  form: StudyForm | LuckForm;
}
/**
 * `games` and `cards` are for "What if…", `samples` for the ranking, and `trials` for the search.
 */
export interface StudyForm {
  games: number | null;
  seed: number | null;
  /**
   * @maxItems 100
   */
  cards: (RuleCard | ForceCard)[];
  bots: {
    [k: string]: string;
  };
  question?: "cases" | "ranking" | "balance";
  /**
   * @maxItems 100
   */
  ranges?: RangeCard[];
  /**
   * @maxItems 100
   */
  measures?: MeasureCard[];
  precision?: number | null;
  samples?: number | null;
  trials?: number | null;
  goal?: "even" | "record";
}
export interface RuleCard {
  key: string;
  /**
   * @maxItems 1000
   */
  values: (boolean | number | string | null)[];
}
export interface ForceCard {
  side: string;
  formation: string;
  unit: string;
  remove: boolean;
  strengthen: boolean;
  factor: number | null;
  delay: boolean;
  steps: number | null;
}
/**
 * For a parameter, `key` names it, and one with choices has no ends. Otherwise it is a formation.
 */
export interface RangeCard {
  kind: "rule" | "strength" | "delay";
  key: string;
  side?: string;
  low?: number | null;
  high?: number | null;
}
/**
 * When a side takes a place, or what a formation loses.
 */
export interface MeasureCard {
  kind: "taken" | "losses";
  side: string;
  name: string;
}
export interface LuckForm {
  games: number | null;
  time: number;
  other: string | null;
  replay: boolean;
  moments?: number | null;
}
export interface ResumeStudy {
  to: "dialog";
  do: "resume";
}
export interface ApplyBalance {
  to: "dialog";
  do: "apply_balance";
}
export interface DownloadResults {
  to: "dialog";
  do: "csv";
}
export interface OpenStudyGame {
  to: "dialog";
  do: "open";
  row: number;
}
/**
 * What it leaves out stays as it was. `case` and `winner` filter, and `sort` is a column's place.
 */
export interface ShowResults {
  to: "dialog";
  do: "look";
  tab?: "wins" | "spread" | "map" | "games" | "record" | "ranking" | "chances";
  measure?: string | null;
  case?: number | null;
  winner?: string | null;
  sort?: number | null;
  falling?: boolean;
  page?: number;
  hasMap?: boolean;
}
